#pragma once

/* The waiting loop: runs passes in a worker, and sleeps between them until something may have changed. */

#include "events.h"
#include "pass.h"

typedef struct Shared Shared;

typedef struct Waiter {
    Order order;
    Memory *memory;
    const Report *report;   /* of the latest pass that was completed; at first an empty one */
    const Report *previous; /* of the one before */
    const Result *failure;  /* the first in `report`, or NULL */
    time_t failing_since;   /* with this cause */
    void (*tick)(const struct Waiter *waiter); /* called a few times a second, if it is set */
    usec_t began;
    UnitState state;

    Shared *shared;
    HungSteps hung;
    Events events;
    ArenaMark mark;
    usec_t look_began, failure_began;
    bool changed; /* since the latest pass began */
} Waiter;

/* Loads the settings and, unless the caller is a shell, the memory. */
void waiter_init(Waiter *waiter, const char *unit, Purpose purpose, Caller caller);

/* Makes a pass with the settings as they are now. Returns false if `deadline` came first.
 * Releases whatever was allocated since waiter_init(). */
bool waiter_look(Waiter *waiter, usec_t deadline);

/* Refreshes `state`, which an error leaves empty. From now on, passes go by the command that is in it. */
int waiter_ask_state(Waiter *waiter);

/* Does the same, and looks again if systemd knows what the files do not tell: a variable that it gives all
 * services, or a command that has been edited since it was loaded. Both are rare, and asking takes as long as
 * all checks, so it is left out where a first look has found all well. Returns false if `deadline` came
 * first. */
bool waiter_heed_manager(Waiter *waiter, usec_t deadline);

/* Sleeps until another look is worthwhile, or until `deadline`. */
void waiter_pause(Waiter *waiter, usec_t deadline);

/* Makes SIGTERM and SIGINT end the program with `status`, and with it any Command= that is running. */
void waiter_exit_on_signal(int status);
