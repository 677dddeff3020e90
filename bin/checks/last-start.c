/* A daemon that does not run, though no other check explains that. */

#include "checks.h"

void check_last_start(Node *node) {
    const char *unit = node->unit.name;
    const char *remedy = arena_printf("Run: journalctl -u %s -n 30; systemctl start %s", unit, unit);
    UnitState state;

    if (node_daemon(node))
        node_passed(node, arena_printf("%s runs", unit));
    else if (manager_unit_state(unit, &state) < 0 && node->order->purpose == PURPOSE_CHECK)
        node_skipped(node, "systemd does not answer");
    else if (!streq(state.active, "failed") && node->order->purpose == PURPOSE_SERVE)
        FOUND(node, NOT_REGISTERED, arena_printf("%s is not running", daemon_name(node->service.daemon)),
              arena_printf("Run: systemctl start %s", unit));
    else if (!streq(state.active, "failed"))
        node_passed(node, arena_printf("%s is %s", unit, state.active));
    else if (*state.failed_step)
        FOUND(node, START_FAILED, arena_printf("%s has failed, since its %s", unit, state.failed_step),
              remedy);
    else if (report_first(node->report, STATE_FAIL))
        node_skipped(node, arena_printf("%s has failed", unit));
    else
        FOUND(
            node, START_FAILED,
            arena_printf("%s has failed (%s), though nothing that we check is wrong now", unit, state.result),
            remedy);
}
