#include "announce.h"

#include <inttypes.h>
#include <systemd/sd-daemon.h>
#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

/* journald cannot tell the unit of a sender that has exited, and the watcher's is another anyway. With this
 * field from root, `journalctl -u` and `systemctl status` show the entry all the same. */
#define COMMON_FIELDS(unit, priority) \
    "PRIORITY=%d", priority, "SYSLOG_IDENTIFIER=slurmd-wait-ready", "OBJECT_SYSTEMD_UNIT=%s", unit

void announce_status(pid_t pid, const char *text) {
    /* A newline would start another field, such as MAINPID=. */
    sd_pid_notifyf(pid, 0, "STATUS=%s", text_sanitize(arena_strdup(text)));
}

const char *status_waiting(const Waiter *waiter) {
    return arena_printf("Waiting: %s", result_line(waiter->failure, waiter->failing_since));
}

const char *status_running(const Waiter *waiter) {
    const Result *finding = report_root_cause(waiter->report), *earlier = &waiter->memory->warning;

    /* Only root can start the watcher, which keeps this up to date. */
    if (waiter->failure && geteuid() == 0)
        return arena_printf("Running, but not registered: %s", result_line(finding, waiter->failing_since));

    /* Nothing stays resident to take a warning back. */
    if (finding || earlier->cause)
        return arena_printf("Running. At its start: %s", result_line(finding ?: earlier, 0));
    const Result *registration = report_find(waiter->report, "registration", STATE_OK);
    return registration ? arena_printf("Running: %s.", registration->message) : "Running.";
}

void announce_event(const char *unit, int priority, const char *message) {
    sd_journal_send("MESSAGE=%s", text_sanitize(arena_strdup(message)), COMMON_FIELDS(unit, priority), NULL);
}

void announce_result(const char *unit, int priority, const char *lead, const Result *result) {
    sd_journal_send("MESSAGE=%s: %s", lead, result_line(result, 0), COMMON_FIELDS(unit, priority),
                    "MESSAGE_ID=%s", cause_message_id(result->cause), "WAIT_READY_CHECK=%s", result->check,
                    "WAIT_READY_STATE=%s", state_name(result->state), "WAIT_READY_CAUSE=%s",
                    cause_info(result->cause)->name, "WAIT_READY_EVIDENCE=%s", result->message,
                    "WAIT_READY_REMEDY=%s", result->remedy, NULL);
}

void announce_changes(const Waiter *waiter) {
    const char *failing = waiter->order.purpose == PURPOSE_START ? "Waiting" : "Not registered";
    const Result *before = report_first(waiter->previous, STATE_FAIL);

    for (size_t i = 0; i < waiter->report->count; i++) {
        const Result *result = &waiter->report->results[i];

        if (result->cause && !report_has(waiter->previous, result))
            announce_result(waiter->order.unit, LOG_WARNING,
                            result->state == STATE_FAIL ? failing : "Warning", result);
    }
    if (before && !waiter->failure)
        announce_event(waiter->order.unit, LOG_INFO,
                       arena_printf("Cleared: %s.", cause_info(before->cause)->name));
}

void announce_deadline(usec_t deadline) {
    sd_notifyf(0, "EXTEND_TIMEOUT_USEC=%" PRId64, MIN(deadline - now(), 525600 * MINUTE));
}
