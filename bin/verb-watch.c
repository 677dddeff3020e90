/* The watcher. After a failed start it waits without limit and starts the unit again. While a daemon runs
 * unregistered it keeps that daemon's status line true. It ends at registration; a stop of the unit ends it
 * through PartOf=. */

#include <sysexits.h>
#include <syslog.h>

#include "announce.h"
#include "repair.h"
#include "start.h"
#include "verbs.h"

/* For a failure that no check explains. Each new start fires the site's OnFailure=, so these are few. */
#define RETRY_FIRST (30 * SEC)
#define RETRY_MAX (15 * MINUTE)
#define RETRY_SPACING (3 * SEC) /* keeps clear of the default start limit, five in ten seconds */

#define WANTED_LASTS (30 * SEC)

typedef struct Watch {
    Waiter waiter;
    usec_t start_seen; /* the unit's start that the rest is about */
    bool was_active;
    bool was_enabled;
    bool held;        /* by a check of our own, so there is no reason to wait once that passes */
    bool quick_try;   /* the reason for the failure may be gone already */
    usec_t requested; /* our latest start, or 0 */
    usec_t retry_at, retry_after;
    usec_t wanted_until; /* when to ask again whether the unit has been disabled */
    usec_t idle;
} Watch;

/* To systemd, the wait for a restart is the beginning of the next start. */
static bool memory_is_current(const Watch *watch) {
    const UnitState *state = &watch->waiter.state;

    return state->awaits_restart || watch->waiter.memory->phase_began >= state->start_began;
}

/* Takes in how the unit's latest start went. */
static void start_review(Watch *watch) {
    const UnitState *state = &watch->waiter.state;
    Memory *memory = watch->waiter.memory;
    usec_t repaired = memory->repaired_key;

    if (watch->start_seen == state->start_began)
        return;
    watch->start_seen = state->start_began;
    memory_load(watch->waiter.order.unit, memory);
    memory->repaired_key = memory->repaired_key ?: repaired;
    if (memory->was_enabled && (memory_is_current(watch) || memory->phase == PHASE_HELD))
        watch->was_enabled = true;
    if (!memory_is_current(watch)) {
        contact_forget(&memory->contact);
        memory->phase = PHASE_NONE;
        memory->situation = watch->requested ? memory->situation : 0;
    }

    /* A daemon that exits has a reason that is still there. A signal or a timeout deserves one quick try. */
    bool exited = streq(state->result, "exit-code") || streq(state->result, "protocol");
    watch->held = false;
    watch->quick_try =
        memory->phase == PHASE_HELD ||
        (!watch->requested && (!exited || memory->phase == PHASE_NONE || memory->phase == PHASE_FAULTED));
    watch->retry_at = now() + watch->retry_after;
}

/* These return whether to go on. */

static bool registration_follow(Watch *watch) {
    Waiter *waiter = &watch->waiter;
    UnitState state;

    watch->was_active = true;
    if (waiter->memory->phase == PHASE_SETTLED)
        return false;

    waiter->order.purpose = PURPOSE_SERVE;
    waiter_look(waiter, FOREVER);
    if (manager_unit_state(waiter->order.unit, &state) < 0 || !streq(state.active, "active") ||
        state.start_began != watch->start_seen)
        return true;

    announce_changes(waiter);
    announce_status(0, status_running(waiter));
    if (state.main_pid)
        announce_status(state.main_pid, status_running(waiter));
    if (!waiter->failure)
        return false;
    waiter_pause(waiter, repair_advance(waiter));
    return true;
}

static bool is_still_wanted(Watch *watch) {
    const char *unit = watch->waiter.order.unit;
    int enablement = manager_unit_enablement(unit);

    watch->wanted_until = now() + WANTED_LASTS;
    if (enablement != UNIT_MASKED && !(enablement == UNIT_DISABLED && watch->was_enabled))
        return true;
    announce_event(unit, LOG_NOTICE, "Not starting it again: the unit has been disabled or masked.");
    return false;
}

/* `mended` tells a start that something speaks for from one that is only due. */
static bool unit_start(Watch *watch, bool mended) {
    Waiter *waiter = &watch->waiter;
    const char *unit = waiter->order.unit;
    UnitState state;

    if (now() < watch->requested + RETRY_SPACING && watch->requested) {
        sleep_until(watch->requested + RETRY_SPACING);
        return true;
    }

    /* Someone may have stepped in during the pass. */
    if (manager_unit_state(unit, &state) < 0 || state.has_job || state.start_began != watch->start_seen ||
        state.awaits_restart != waiter->state.awaits_restart)
        return true;

    /* The gate's word counts only once, as its hold may be one that we cannot see and that never clears. */
    bool cleared = (watch->held || (waiter->memory->held_for && !watch->requested)) && !waiter->failure;
    announce_event(unit, LOG_NOTICE,
                   cleared ? "Nothing holds the start any more; starting the unit."
                           : "Trying the start again.");
    start_note_report(waiter);
    waiter->memory->was_enabled = watch->was_enabled;
    waiter->memory->requested = watch->requested = now();
    waiter->memory->retry_after = watch->retry_after =
        mended ? RETRY_FIRST : MIN(2 * watch->retry_after, RETRY_MAX);
    memory_save(unit, waiter->memory, waiter->failure ? PHASE_RETRIED : PHASE_CLEARED);

    /* Starts that were held must not use up the site's start limit, nor its RestartSec= delay this one. */
    if (cleared)
        manager_reset_failed(unit);
    if (state.awaits_restart)
        manager_restart(unit);
    else
        manager_start(unit);

    watch->held = watch->quick_try = false;
    watch->retry_at = now() + watch->retry_after;
    return true;
}

static bool start_await(Watch *watch) {
    Waiter *waiter = &watch->waiter;
    const Memory *memory = waiter->memory;

    waiter->order.purpose = PURPOSE_START;
    waiter_look(waiter, FOREVER);
    announce_changes(waiter);
    watch->held = watch->held || waiter->failure;
    if (waiter->order.settings.mode != MODE_ENFORCE && !watch->held && memory->phase != PHASE_HELD)
        return false;

    bool repairs = waiter->report->repair.kind != REPAIR_NONE;
    if ((repairs || now() >= watch->wanted_until) && !is_still_wanted(watch))
        return false;

    usec_t due = repair_advance(waiter);
    usec_t retry_at = !waiter->failure || waiter->report->worth_a_try ? watch->retry_at : FOREVER;
    bool mended = !waiter->failure &&
                  (watch->held || watch->quick_try || waiter->report->situation != memory->situation);
    if (due == FOREVER && (mended || now() >= retry_at))
        return is_still_wanted(watch) && unit_start(watch, mended);

    announce_status(0, waiter->failure
                           ? status_waiting(waiter)
                           : "No check explains the failure; waiting for a change, or to try again.");
    waiter_pause(waiter, due == FOREVER ? retry_at : due);
    return true;
}

/* Whether the gate has failed the start, and the site's Restart= is in no hurry. */
static bool is_held_between_restarts(const Waiter *waiter) {
    static Memory latest;

    if (!waiter->state.awaits_restart || now() < waiter->state.start_began + RETRY_SPACING)
        return false;
    memory_load(waiter->order.unit, &latest);
    return latest.phase == PHASE_HELD;
}

static bool watch_round(Watch *watch) {
    const UnitState *state = &watch->waiter.state;
    int r = waiter_ask_state(&watch->waiter);
    bool active = streq(state->active, "active"), failed = streq(state->active, "failed");
    bool busy = state->has_job || (unit_state_is_live(state) && !is_held_between_restarts(&watch->waiter));

    if (r < 0 || (!active && busy)) {
        /* A start or a stop is under way, and has its own checks. */
        watch->idle = MIN(watch->idle * 3 / 2 + 10 * MSEC, SEC);
        sleep_until(now() + watch->idle);
        return true;
    }
    watch->idle = 0;
    start_review(watch);
    if (active)
        return registration_follow(watch);

    /* What becomes of a daemon that did start is up to the site's Restart=. */
    if ((state->start_succeeded &&
         (failed || watch->was_active || state->start_began > watch->waiter.began)) ||
        watch->waiter.memory->phase == PHASE_STOPPED)
        return false;
    if (watch->requested && !failed &&
        (state->condition_failed >= watch->requested || streq(state->result, "exec-condition")))
        return false;
    return start_await(watch);
}

int verb_watch(const Arguments *arguments) {
    static Watch watch = {.start_seen = -1, .retry_after = RETRY_FIRST};

    waiter_exit_on_signal(EX_TEMPFAIL); /* its unit restarts on that, unless it is being stopped */
    waiter_init(&watch.waiter, arguments->unit, PURPOSE_START, CALLER_WATCHER);
    watch.was_enabled = manager_unit_enablement(arguments->unit) == UNIT_ENABLED;

    /* A restart of the unit restarts its watcher too, which must not set off a new round of tries. */
    const Memory *memory = watch.waiter.memory;
    if (memory->requested && now() < memory->requested + 2 * memory->retry_after) {
        watch.requested = memory->requested;
        watch.retry_after = memory->retry_after;
    }
    while (watch_round(&watch))
        continue;
    return 0;
}
