/* What the controller thinks of this node. */

#include "checks.h"

static const char *with_reason(const NodeRecord *record, const char *state) {
    return arena_printf("The controller has %s %s%s%s", record->name, state,
                        record->reason_time ? arena_printf(" since %s", time_format(record->reason_time))
                                            : "",
                        *record->reason ? arena_printf(": %s", record->reason) : "");
}

/* Returns whether there was something to say. What follows from slurmd not running is not worth saying. */
static bool state_report(Node *node, bool registered) {
    const NodeRecord *record = &node->record;
    const char *resume =
        arena_printf("scontrol update NodeName=%s State=RESUME", text_shell_quote(record->name));
    const char *then_resume = arena_printf("Once that is dealt with, run: %s", resume);

    /* The controller does not ping a node that someone has set down, and then calls it not responding too. */
    bool down = (record->state & NODE_BASE) == NODE_DOWN;
    bool set_down = down && *record->reason && !strstr(record->reason, "Not responding");

    if (registered && record->state & NODE_INVALID)
        FOUND(node, REGISTRATION_INVALID, with_reason(record, "registered as invalid"),
              arena_printf("Make its line in slurm.conf agree with slurmd -C, restart slurmctld and slurmd, "
                           "then run: %s",
                           resume));
    else if (registered && record->state & (NODE_POWERING_UP | NODE_REBOOT_ISSUED))
        FOUND(node, NODE_POWER_STATE,
              arena_printf("The controller has asked for %s to boot, and this host has not booted since",
                           record->name),
              "Reboot it; or add -b to slurmd's options, and restart slurmd.");
    else if (registered && record->state & NODE_POWERING_DOWN)
        FOUND(node, NODE_POWER_STATE, with_reason(record, "powering down"),
              arena_printf("Wait for SuspendTimeout, or run: %s", resume));
    else if (record->state & (NODE_DRAIN | NODE_FAIL))
        FOUND(node, NODE_DRAINED, with_reason(record, "drained"), then_resume);
    else if (registered && record->state & NODE_NOT_RESPONDING && !set_down)
        FOUND(node, NODE_NOT_RESPONDING,
              arena_printf("%s; it sends to %s",
                           with_reason(record, down ? "down and not responding" : "as not responding"),
                           record->address));
    else if (registered && down)
        FOUND(node, NODE_DOWN, with_reason(record, "down"), then_resume);
    else
        return false;
    return true;
}

/* A reconfigure makes a new process, and until that has registered the node works on as it was. */
static bool predecessor_has_registered(const Node *node) {
    UnitState state;

    return node->order->purpose == PURPOSE_CHECK && manager_unit_state(node->unit.name, &state) == 0 &&
           state.start_succeeded && node->record.slurmd_started >= state.start_began_wall / SEC;
}

void check_registration(Node *node) {
    const NodeRecord *record = &node->record;
    const Process *daemon = node_daemon(node);

    if (!daemon) {
        if (!state_report(node, false))
            node_skipped(node, "slurmd is not running");
        return;
    }
    if (!*node->itself.name && (node->options.future || !(node->known & FACT_NAME)) && !node->starting) {
        node_skipped(node, "Needs the node's name");
        return;
    }

    /* The controller has the time from this node's clock. If that has been stepped forward since, only slurmd
     * knows when it started; it reads the clock for that apart from the reading that it sends. */
    int64_t started = process_start_time(daemon), own = node->itself.slurmd_started;
    if (own && started > own)
        started = own - 1;
    if (!*record->name && !node->options.dynamic)
        FOUND(node, NOT_REGISTERED, arena_printf("%s has no node %s", node->controller, node_name(node)),
              "Add it to the controller's slurm.conf, and restart slurmctld.", .awaited = daemon->pid);
    else if (node->starting || (record->slurmd_started < started && !predecessor_has_registered(node)))
        FOUND(node, NOT_REGISTERED,
              arena_printf("%s has not heard from this slurmd (PID %d)%s", node->controller, daemon->pid,
                           node->starting ? ", which does not listen yet" : ""),
              .awaited = daemon->pid);
    else if (!state_report(node, true))
        node_passed(node, arena_printf("%s is registered with %s", record->name, node->controller));
}
