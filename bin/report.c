#include "report.h"

#include "base/arena.h"
#include "base/text.h"

const char *state_name(State state) {
    static const char *const names[] = {"fail", "warn", "ok", "skip"};

    return names[state];
}

const Result *report_find(const Report *report, const char *check, State state) {
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].state == state && (!check || streq(report->results[i].check, check)))
            return &report->results[i];
    return NULL;
}

const Result *report_first(const Report *report, State state) {
    return report_find(report, NULL, state);
}

const Result *report_root_cause(const Report *report) {
    return report_first(report, STATE_FAIL) ?: report_first(report, STATE_WARN);
}

const Result *report_next(const Report *report, const Result *previous) {
    size_t from = previous ? previous - report->results + 1 : 0;

    for (State state = previous ? previous->state : STATE_FAIL; state <= STATE_SKIP; state++, from = 0)
        for (size_t i = from; i < report->count; i++)
            if (report->results[i].state == state)
                return &report->results[i];
    return NULL;
}

bool report_has(const Report *report, const Result *finding) {
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].cause == finding->cause && streq(report->results[i].check, finding->check))
            return true;
    return false;
}

const char *result_line(const Result *result, time_t since) {
    return arena_printf("%s%s. %s [%s]", result->message,
                        since ? arena_printf("; since %s", time_format(since)) : "", result->remedy,
                        cause_info(result->cause)->name);
}

Result result_make(const char *check, State state, Cause cause, const char *message, const char *remedy) {
    Result result = {.state = state, .cause = cause};

    TEXT_COPY(result.check, check);
    TEXT_COPY(result.message, message);

    /* Half a command is worse than the general advice. */
    if (!remedy || !TEXT_COPY(result.remedy, remedy))
        TEXT_COPY(result.remedy, cause_info(cause)->remedy);
    text_sanitize(result.message);
    text_sanitize(result.remedy);
    return result;
}
