/* Other slurmd processes for this node. One that is stuck in its fetch has no port and no PID file. */

#include "base/listeners.h"
#include "checks.h"
#include "systemd/environment.h"

#define SHOWN_MAX 8

/* 0 for none, or none that we may see. */
static uint16_t port_of(const Running *running) {
    Listeners listeners;
    const Listener *listener =
        listeners_read(&listeners) == 0 ? listeners_find(listeners, running->process.pid) : NULL;

    return listener ? address_port(&listener->address) : 0;
}

static const char *name_of(const Node *node, const Options *options) {
    if (options->node_name)
        return options->node_name;
    if (!node->options.node_name)
        return node_name(node);
    return node->config && *node->config->host_node ? node->config->host_node
                                                    : hostname_short(node->host.nodename);
}

bool is_duplicate(const Node *node, const Running *running) {
    if (!streq(name_of(node, &running->options), name_of(node, &node->options)))
        return false;

    /* A host can be a node of two clusters under one name, but not on one port. */
    const char *theirs = running->options.conf_server ?: running->options.conf_file ?: environment_get(process_environment(running->process.pid), "SLURM_CONF");
    const char *ours = node->options.conf_server ?: node->options.conf_file ?: environment_get(node->environment, "SLURM_CONF");
    if (streq(theirs ?: "", ours ?: "") || !(node->known & FACT_NAME))
        return true;

    uint16_t port = port_of(running);
    return port == 0 || port == node->config->port;
}

static const char *origin(const Running *running) {
    Process parent;

    if (running->kin == KIN_LEFTOVER)
        return arena_printf("is left over from an earlier start of %s", running->unit);
    if (running->process.parent > 1 && process_read(running->process.parent, &parent) == 0)
        return arena_printf("was started by %s (PID %d) in %s", parent.name, parent.pid,
                            running->unit ?: "no unit");
    if (running->unit && text_ends_with(running->unit, ".service"))
        return arena_printf("was started by %s", running->unit);
    return running->unit ? arena_printf("was started by hand in %s", running->unit) : "was started by hand";
}

static const char *describe(const Running *running) {
    uint16_t port = port_of(running);

    return arena_printf("Another slurmd (PID %d, running since %s) %s%s", running->process.pid,
                        time_format(process_start_time(&running->process)), origin(running),
                        port                          ? arena_printf(" and holds port %u", port)
                        : running->process.executable ? " and has no port open"
                                                      : "");
}

static size_t strangers_report(Node *node) {
    size_t count = 0;

    LIST_FOREACH(running, *node_census(node))
        if (running->kin == KIN_STRANGER && is_duplicate(node, running) && count++ < SHOWN_MAX &&
            !node_is_settled(node))
            FOUND(node, DUPLICATE_SLURMD, describe(running),
                  arena_printf("If someone is debugging, run: systemctl stop %s. Otherwise run: kill %d",
                               node->unit.name, running->process.pid),
                  .survivable = !running->options.systemd, /* a new one ends it through its PID file */
                  .awaited = running->process.pid);
    return count;
}

static size_t leftovers_report(Node *node) {
    const Order *order = node->order;
    Repair repair = {.kind = REPAIR_END_LEFTOVERS};
    size_t count = 0;

    LIST_FOREACH(running, *node_census(node))
        if (running->kin == KIN_LEFTOVER && repair.count < LEFTOVERS_MAX) {
            repair.leftovers[repair.count].pid = running->process.pid;
            repair.leftovers[repair.count++].started = running->process.started;
        }

    /* `wait` asks whether a start would work, and a start ends leftovers. */
    bool repaired = order->settings.repair && order->settings.mode == MODE_ENFORCE;
    LIST_FOREACH(running, *node_census(node))
        if (running->kin == KIN_LEFTOVER && count++ < SHOWN_MAX && !node_is_settled(node))
            FOUND(node, DUPLICATE_SLURMD, describe(running),
                  repaired ? arena_printf("A start replaces it: systemctl restart %s", node->unit.name)
                           : arena_printf("Run: kill %d", running->process.pid),
                  .certain = true,
                  .advisory = repaired && order->caller == CALLER_SHELL && order->purpose == PURPOSE_START,
                  .awaited = running->process.pid, .repair = &repair);
    return count;
}

void check_duplicates(Node *node) {
    /* Behind a wrapper we do not know our own node's name. */
    size_t strangers = node->wrapped ? 0 : strangers_report(node);

    if (strangers + leftovers_report(node) == 0)
        node_passed(node, "No other slurmd runs for this node");
}
