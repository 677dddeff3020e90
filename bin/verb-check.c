#include <stdio.h>

#include "verbs.h"
#include "waiter.h"

static bool findings_within(const Report *report, const Report *other) {
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].cause && !report_has(other, &report->results[i]))
            return false;
    return true;
}

static int changes_follow(Waiter *waiter, const Arguments *arguments) {
    for (;;) {
        const Report *before = waiter->previous, *report = waiter->report;

        if (arguments->format != FORMAT_JSON)
            print_changes(before, report);
        else if (before->count == 0 || !findings_within(before, report) || !findings_within(report, before))
            print_json(report, arguments->unit);
        if (fflush(stdout) != 0)
            return EXIT_USAGE;

        usec_t due = now() + jitter(arguments->watch * 9 / 10, arguments->watch * 11 / 10);
        sleep_until(now() + SEC / 2); /* gently, however much happens */
        waiter_pause(waiter, due);
        waiter_look(waiter, FOREVER);
    }
}

int verb_check(const Arguments *arguments) {
    Waiter waiter;

    waiter_init(&waiter, arguments->unit, PURPOSE_CHECK, CALLER_SHELL);
    waiter_exit_on_signal(arguments->watch ? 0 : EXIT_NOT_READY);
    waiter.order.treatments = arguments->treatments;
    waiter.order.read_only = true;
    waiter.order.asks_manager = arguments->watch;
    if (arguments->watch)
        waiter_ask_state(&waiter);

    /* The rest of the diagnosis is still wanted, and is what the gate would go by. */
    bool bad_settings = settings_complain(waiter.order.settings.errors);
    waiter_look(&waiter, FOREVER);
    if (arguments->watch)
        return changes_follow(&waiter, arguments);
    if (report_root_cause(waiter.report) || !report_find(waiter.report, "registration", STATE_OK))
        waiter_heed_manager(&waiter, FOREVER);

    print_report(waiter.report, arguments->unit, arguments->format);
    return bad_settings ? EXIT_USAGE : waiter.failure ? EXIT_NOT_READY : 0;
}
