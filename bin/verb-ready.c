/* ExecStartPost=: keeps the unit activating until the daemon listens and has registered. systemd ignores how
 * this step ends, so that its death cannot take a live daemon along; verb_confirm() fails the start for it.
 */

#include <stdlib.h>
#include <syslog.h>

#include "announce.h"
#include "start.h"
#include "tracker.h"
#include "verbs.h"

/* All waiting of a start ends this long after the gate's time would have. */
#define BUDGET_EXTRA (5 * SEC)
#define BUDGET_LEAST (3 * SEC)

/* A daemon that takes this long to listen is probably stuck, and the status should say why. */
#define SLOW_START (3 * SEC)

static usec_t budget_end(const Waiter *waiter, const Tracker *tracker) {
    usec_t began =
        memory_is_of_this_start(waiter->memory) ? waiter->memory->start_began : now() - DEFAULT_TIMEOUT;
    usec_t end = MIN(began + MAX(waiter->order.settings.timeout, DEFAULT_TIMEOUT), now() + DEFAULT_TIMEOUT) +
                 BUDGET_EXTRA;
    usec_t limit = unit_start_timeout(&tracker->unit);

    /* Running into the unit's own limit would end a daemon that works. */
    end = MAX(end, now() + BUDGET_LEAST);
    return limit ? MIN(end, tracker->began + limit * 3 / 4) : end;
}

static void slowness_explain(Waiter *waiter, pid_t pid) {
    waiter->order.daemon = pid;
    waiter_ask_state(waiter);
    if (waiter_look(waiter, now() + 2 * STEP_PATIENCE)) {
        bool explained = waiter->failure && waiter->failure->cause != CAUSE_NOT_REGISTERED;

        if (explained)
            announce_changes(waiter);
        announce_status(0, explained ? status_waiting(waiter) : "Starting: the daemon does not listen yet.");
    }
}

/* A daemon that we can see has until the unit's start timeout to listen. */
static Sighting listening_await(Waiter *waiter, Tracker *tracker, usec_t deadline) {
    for (usec_t explain_at = SLOW_START;;) {
        ArenaMark mark = arena_mark();
        Sighting sighting = tracker_look(tracker);
        usec_t age = now() - tracker->began;

        arena_release(mark);
        if (sighting >= SIGHTING_LISTENING ||
            (now() >= deadline && (sighting == SIGHTING_NONE || !tracker->adopts)))
            return sighting;
        if (sighting == SIGHTING_STARTING && age >= explain_at) {
            slowness_explain(waiter, tracker->pid);
            explain_at = age + waiter->order.calm;
        }
        sleep_until(now() + MIN(age / 20 + MSEC / 2, 100 * MSEC));
    }
}

/* Anything else that is wrong will not clear in the moments that a start may take. */
static bool is_worth_waiting(const Waiter *waiter) {
    return waiter->failure && waiter->failure->cause == CAUSE_NOT_REGISTERED;
}

static void start_finish(Waiter *waiter) {
    const char *unit = waiter->order.unit;
    bool settled = waiter->report->count > 0 && !waiter->failure;

    if (report_root_cause(waiter->report))
        announce_result(unit, LOG_WARNING, waiter->failure ? "Not registered" : "Warning",
                        report_root_cause(waiter->report));
    announce_status(0, status_running(waiter));
    waiter->memory->requested = 0;
    memory_save(unit, waiter->memory, settled ? PHASE_SETTLED : PHASE_UNREGISTERED);
    if (!settled)
        watcher_start(unit);
}

int verb_ready(const Arguments *arguments) {
    Tracker tracker;
    Waiter waiter;

    waiter_exit_on_signal(0);
    tracker_init(&tracker, arguments->unit);
    waiter_init(&waiter, arguments->unit, PURPOSE_SERVE, CALLER_STEP);
    if (waiter.order.settings.mode == MODE_OFF)
        return 0;
    tracker.adopts = waiter.order.settings.mode == MODE_ENFORCE;

    usec_t deadline = budget_end(&waiter, &tracker);
    if (!memory_is_of_this_start(waiter.memory)) {
        memset(waiter.memory, 0, sizeof(*waiter.memory));
        memory_claim(waiter.memory);
    }

    for (bool looked = false;; looked = true) {
        Sighting sighting = listening_await(&waiter, &tracker, deadline);

        if (sighting == SIGHTING_DEAD) {
            memory_save(arguments->unit, waiter.memory, PHASE_DIED);
            return EXIT_NOT_READY;
        }
        if (sighting != SIGHTING_LISTENING) {
            Result result = result_make("slurmd", STATE_WARN, CAUSE_UNVERIFIED,
                                        "No daemon that listens can be seen in the unit", NULL);

            announce_result(arguments->unit, LOG_WARNING, "Warning", &result);
            announce_status(0, arena_printf("Started: %s", result_line(&result, 0)));
            memory_save(arguments->unit, waiter.memory, PHASE_SETTLED);
            return 0;
        }
        if (looked && (now() >= deadline || !is_worth_waiting(&waiter)))
            break;

        /* A daemon that was slow to listen still gets a moment to register. */
        if (!looked && now() + BUDGET_LEAST > deadline && now() - tracker.began > SLOW_START) {
            deadline = now() + BUDGET_LEAST;
            announce_deadline(deadline + BUDGET_EXTRA);
        }
        waiter.order.daemon = tracker.pid;
        if (!waiter_look(&waiter, deadline))
            continue;
        if (waiter.failure && !is_worth_waiting(&waiter))
            waiter_heed_manager(&waiter, deadline);
        if (is_worth_waiting(&waiter)) {
            announce_status(0, "Starting: waiting for the node to register.");
            waiter_pause(&waiter, deadline);
        }
    }
    start_finish(&waiter);
    return 0;
}
