#include <stdio.h>

#include "verbs.h"
#include "waiter.h"

/* In a terminal, one line that is rewritten. */
static void progress_show(const Waiter *waiter) {
    char line[512];

    if (now() - waiter->began < 200 * MSEC)
        return;
    snprintf(line, MIN(sizeof(line), (size_t)terminal_width(STDERR_FILENO)), "Waiting %3d s  %s%s%s%s",
             (int)((now() - waiter->began) / SEC), waiter->failure ? "[" : "",
             waiter->failure ? cause_info(waiter->failure->cause)->name : "", waiter->failure ? "] " : "",
             waiter->failure ? waiter->failure->message : "for the first answers");
    fprintf(stderr, "\r%s\033[K", text_sanitize(line));
}

static void outcome_print(const Waiter *waiter, const Arguments *arguments) {
    const Report *report = waiter->report;

    if (arguments->format != FORMAT_TEXT) {
        print_report(report, arguments->unit, arguments->format);
        return;
    }
    for (const Result *result = NULL; (result = report_next(report, result)) && result->cause;)
        if (result->state == STATE_WARN)
            printf("Warning: %s\n", result_line(result, 0));
    if (waiter->failure)
        printf("Not ready after %d s: %s\n", (int)((now() - waiter->began) / SEC),
               result_line(waiter->failure, 0));
    else if (!arguments->registered)
        printf("%s can start.\n", report->daemon);
    else
        printf("%s runs%s.\n", report->daemon,
               report_find(report, "registration", STATE_OK) ? " and is registered" : "");
}

int verb_wait(const Arguments *arguments) {
    Waiter waiter;

    if (text_after(arguments->unit, "slurmctld")) {
        fputs("slurmd-wait-ready: only check takes --unit=slurmctld\n", stderr);
        return EXIT_USAGE;
    }
    waiter_init(&waiter, arguments->unit, arguments->registered ? PURPOSE_SERVE : PURPOSE_START,
                CALLER_SHELL);
    if (settings_complain(waiter.order.settings.errors))
        return EXIT_USAGE;
    waiter_exit_on_signal(EXIT_NOT_READY);

    bool talks = arguments->format == FORMAT_TEXT;
    usec_t deadline =
        waiter.began + (arguments->timeout < 0 ? waiter.order.settings.timeout : arguments->timeout);
    waiter.tick = talks && terminal_width(STDERR_FILENO) ? progress_show : NULL;

    if (waiter_look(&waiter, FOREVER) && waiter.failure)
        waiter_heed_manager(&waiter, FOREVER);

    for (Cause told = CAUSE_NONE; waiter.failure && now() < deadline;) {
        if (talks && !waiter.tick && waiter.failure->cause != told)
            fprintf(stderr, "Waiting: %s\n", result_line(waiter.failure, 0));
        told = waiter.failure->cause;
        waiter_pause(&waiter, deadline);
        waiter_look(&waiter, deadline);
    }

    if (waiter.tick)
        fputs("\r\033[K", stderr);
    outcome_print(&waiter, arguments);
    return waiter.failure ? EXIT_NOT_READY : 0;
}
