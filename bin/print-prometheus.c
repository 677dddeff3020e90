#include <stdio.h>

#include "base/arena.h"
#include "base/text.h"
#include "print.h"

static void gauge_declare(const char *name, const char *help) {
    printf("# HELP slurmd_wait_ready_%s %s\n# TYPE slurmd_wait_ready_%s gauge\n", name, help, name);
}

void print_prometheus(const Report *report, const char *unit) {
    /* Of the characters that a label must escape, a unit's name can hold only the backslash. */
    const char *label = arena_printf("unit=\"%s\"", strings_join(strings_split(unit, "\\"), "\\\\"));
    Strings series = {0};

    gauge_declare("ready", "Whether no check fails.");
    printf("slurmd_wait_ready_ready{%s} %d\n", label, !report_first(report, STATE_FAIL));
    gauge_declare("timestamp_seconds", "When the checks were made.");
    printf("slurmd_wait_ready_timestamp_seconds{%s} %jd\n", label, (intmax_t)time(NULL));

    gauge_declare("check", "The state of a check, and its cause if it warns or fails.");
    for (const Result *result = NULL; (result = report_next(report, result));) {
        char *labels = arena_printf("%s,check=\"%s\",state=\"%s\",cause=\"%s\"", label, result->check,
                                    state_name(result->state), cause_info(result->cause)->name);

        if (strings_contain(series, labels)) /* the node exporter refuses a file that repeats one */
            continue;
        LIST_APPEND(series, labels);
        printf("slurmd_wait_ready_check{%s} 1\n", labels);
    }
}
