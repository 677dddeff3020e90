/* ExecStopPost=: the status outlives the daemon, so this makes it true. */

#include <stdlib.h>
#include <syslog.h>

#include "announce.h"
#include "verbs.h"

#define LOOK_TIME (3 * SEC)

/* Behind a wrapper, what would otherwise hold the start is among the warnings. */
static const Result *likeliest_reason(const Report *report) {
    for (const Result *result = NULL; (result = report_next(report, result)) && result->cause;)
        if (cause_info(result->cause)->class <= CLASS_CONTROLLER || result->cause == CAUSE_CONFIG_INVALID)
            return result;
    return report_first(report, STATE_WARN);
}

static void death_explain(Waiter *waiter, const char *result) {
    const char *unit = waiter->order.unit, *code = getenv("EXIT_CODE"),
               *status = getenv("EXIT_STATUS") ?: "?";

    /* The fault may have come back since the gate looked. */
    contact_forget(&waiter->memory->contact);
    if (waiter_look(waiter, now() + LOOK_TIME) && waiter->failure && !*waiter->state.failed_step) {
        announce_changes(waiter);
        announce_status(0, status_waiting(waiter));
        memory_save(unit, waiter->memory, PHASE_FAULTED);
        return;
    }

    const char *how = streq(result, "timeout") ? "did not serve in time"
                      : streq(code, "exited")  ? arena_printf("exited with status %s", status)
                      : code                   ? arena_printf("died of SIG%s", status)
                                               : "did not start";
    const Result *hint = likeliest_reason(waiter->report);
    const char *step = waiter->state.failed_step;
    const char *what = *step ? arena_printf("The unit's %s", step)
                             : arena_printf("%s %s", waiter->report->daemon ?: "The daemon", how);
    Result failure = result_make("last-start", STATE_FAIL, CAUSE_START_FAILED,
                                 arena_printf("%s%s%s", what, hint ? ". " : "", hint ? hint->message : ""),
                                 arena_printf("Read its own words: journalctl -u %s -n 30", unit));
    announce_result(unit, LOG_ERR, "Failed", &failure);
    announce_status(0, arena_printf("Failed: %s", result_line(&failure, 0)));
}

int verb_stopped(const Arguments *arguments) {
    const char *result = getenv("SERVICE_RESULT");
    Waiter waiter;
    const UnitState *state = &waiter.state;

    waiter_exit_on_signal(0);
    if (streq(result, "success") || streq(result, "exec-condition")) {
        announce_status(0, "");
        return 0;
    }

    waiter_init(&waiter, arguments->unit, PURPOSE_START, CALLER_STEP);
    waiter_ask_state(&waiter);

    bool gate_failed =
        !getenv("EXIT_CODE") &&
        (geteuid() != 0 || (memory_is_of_this_start(waiter.memory) && waiter.memory->phase == PHASE_HELD));
    if (state->stop_queued || state->start_succeeded || waiter.order.settings.mode == MODE_OFF)
        announce_status(0, "");
    else if (!gate_failed)
        death_explain(&waiter, result);

    /* Asked last: the unit fails once we are done, which starts the watcher even if a stop is waiting. */
    if (state->stop_queued || (waiter_ask_state(&waiter) == 0 && state->stop_queued))
        memory_save(arguments->unit, waiter.memory, PHASE_STOPPED);
    return 0;
}
