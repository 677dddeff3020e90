#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/arena.h"
#include "base/text.h"

#define INDENT 20 /* the state and the longest name of a check */

int terminal_width(int fd) {
    struct winsize size;

    if (ioctl(fd, TIOCGWINSZ, &size) < 0 || streq(getenv("TERM"), "dumb"))
        return 0;
    return size.ws_col ?: 80;
}

static const char *coloured(State state, const char *text) {
    static const char *const colours[] = {
        [STATE_FAIL] = "1;31", [STATE_WARN] = "1;33", [STATE_OK] = "32", [STATE_SKIP] = "2"};

    if (!terminal_width(STDOUT_FILENO) || !is_empty(getenv("NO_COLOR")))
        return text;
    return arena_printf("\033[%sm%s\033[0m", colours[state], text);
}

/* In a pipe a result stays on one line, for grep. */
static void text_wrap(const char *text) {
    size_t room = terminal_width(STDOUT_FILENO) > 2 * INDENT ? (size_t)terminal_width(STDOUT_FILENO) - INDENT
                                                             : SIZE_MAX;

    for (const char *space; strlen(text) > room && (space = memrchr(text, ' ', room + 1)); text = space + 1)
        printf("%.*s\n%*s", (int)(space - text), text, INDENT, "");
    puts(text);
}

static void print_list(const Report *report) {
    const Result *root = report_root_cause(report);

    for (const Result *result = NULL; (result = report_next(report, result));) {
        printf("%s  %-12s  ", coloured(result->state, arena_printf("%-4s", state_name(result->state))),
               result->check);
        text_wrap(result->cause ? arena_printf("%s [%s]", result->message, cause_info(result->cause)->name)
                                : result->message);
        if (result->cause) /* never wrapped, so that it can be pasted */
            printf("%*s%s\n", INDENT, "", result->remedy);
    }

    const char *verdict = !root ? "ready" : root->state == STATE_FAIL ? "not ready" : "ready, with warnings";
    printf("\n%s: %s%s\n", report->node, coloured(root ? root->state : STATE_OK, verdict),
           root ? arena_printf(" [%s]", cause_info(root->cause)->name) : "");
}

void print_report(const Report *report, const char *unit, Format format) {
    if (format == FORMAT_JSON)
        print_json(report, unit);
    else if (format == FORMAT_PROMETHEUS)
        print_prometheus(report, unit);
    else if (format == FORMAT_TEXT)
        print_list(report);
    else if (report_root_cause(report))
        puts(result_line(report_root_cause(report), 0));
}

void print_changes(const Report *before, const Report *report) {
    const char *stamp = time_format(time(NULL));
    bool changed = before->count == 0;

    for (const Result *result = NULL; (result = report_next(before, result)) && result->cause;)
        if (!report_has(report, result)) {
            printf("%s  %s  %s: %s is no longer found\n", stamp, coloured(STATE_OK, "gone"), result->check,
                   cause_info(result->cause)->name);
            changed = true;
        }
    for (const Result *result = NULL; (result = report_next(report, result)) && result->cause;)
        if (!report_has(before, result))
            printf("%s  %s  %s: %s\n", stamp, coloured(result->state, state_name(result->state)),
                   result->check, result_line(result, 0));
    if (changed && !report_root_cause(report))
        printf("%s  %s  %s is ready\n", stamp, coloured(STATE_OK, "ok  "), report->node);
}
