#include "start.h"

#include "build-config.h"

void start_note_report(Waiter *waiter) {
    const Report *report = waiter->report;

    waiter->memory->situation = report->situation;
    waiter->memory->warning.cause = CAUSE_NONE;
    for (const Result *result = NULL; (result = report_next(report, result)) && result->cause;)
        if (!check_is_repeated(result->check)) {
            waiter->memory->warning = *result;
            return;
        }
}

void watcher_start(const char *unit) {
    if (geteuid() == 0)
        manager_start(arena_printf(WATCHER_PREFIX "%s", unit));
}
