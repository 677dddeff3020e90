#pragma once

/* Questions and requests to the running systemd. Each has a deadline and a connection of its own, so a
 * manager that is busy, or is re-executing, costs one failed call and no more. */

#include <sys/types.h>

#include "base/arena.h"
#include "base/clock.h"

/* Strings without pointers, so that a worker can hand them over. */
typedef struct PackedList {
    size_t count;
    char text[8 * KIB];
} PackedList;

typedef struct UnitState {
    char active[24]; /* ActiveState= */
    char result[24];
    char id[256];
    bool has_job;
    bool stop_queued;
    usec_t condition_failed; /* when its conditions last skipped it, or 0 */
    pid_t main_pid;
    usec_t start_began;      /* of the latest start, or 0 */
    usec_t start_began_wall; /* the same on the wall clock */
    bool start_succeeded;
    uint32_t restarts;     /* by Restart=, if it is activating */
    bool awaits_restart;   /* RestartSec= is running */
    char failed_step[256]; /* a sentence, if a command of the site's ended the latest start */
    PackedList command;    /* the ExecStart= that systemd has loaded; empty if it is too long */
} UnitState;

int manager_unit_state(const char *unit, UnitState *state);

/* The words of that command, without our shim. */
Strings unit_state_command(const UnitState *state);

/* Whether those are known, and hash_words() makes something other than `command` of them. */
bool unit_state_differs(const UnitState *state, uint64_t command);

/* Neither inactive nor failed. */
bool unit_state_is_live(const UnitState *state);

typedef enum Enablement {
    UNIT_DISABLED,
    UNIT_ENABLED,
    UNIT_MASKED, /* or gone */
} Enablement;

/* Returns an Enablement. */
int manager_unit_enablement(const char *unit);

/* When systemd saw the mount come, on the wall clock; 0 if it does not say. */
usec_t manager_mount_time(const char *unit);

/* Lets a unit start that has reached its start limit. */
int manager_reset_failed(const char *unit);

/* These queue a job and do not wait for it. */
int manager_start(const char *unit);
int manager_restart(const char *unit);
int manager_try_restart(const char *unit);

/* What DefaultEnvironment= and `systemctl set-environment` give every service. */
Strings manager_environment(void);

/* INT_MAX if unknown. */
int manager_version(void);
