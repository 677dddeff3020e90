#include "base/listeners.h"
#include "checks.h"

/* Those of this unit and the duplicates have their own checks. */
static bool is_held_by_slurmd(Node *node, Listeners listeners, const Listener *listener) {
    LIST_FOREACH(running, *node_census(node)) {
        if (running->kin == KIN_STRANGER && !is_duplicate(node, running))
            continue;
        if (running->process.executable ? process_has_socket(running->process.pid, listener->inode)
                                        : listener->uid == running->process.uid)
            return true;
    }
    /* A reconfigure may have made a new one since the census. */
    return daemon_listener(listeners, node->unit.name, DAEMON_SLURMD, &(Process){0}) == listener;
}

static void holder_report(Node *node, const Address *address) {
    uint16_t port = address_port(address);
    const Listener *holder = NULL;
    Listeners listeners;
    Process process;

    if (listeners_read(&listeners) < 0 && node_census(node)->count > 0) {
        node_skipped(node, arena_printf("Cannot tell who has port %u", port));
        return;
    }
    LIST_FOREACH(listener, listeners) {
        if (address_port(&listener->address) != port)
            continue;
        if (is_held_by_slurmd(node, listeners, listener)) {
            node_passed(node, arena_printf("Port %u is slurmd's", port));
            return;
        }
        holder = listener;
    }

    pid_t pid = holder ? socket_find_owner(holder->inode) : 0;
    if (pid && process_read(pid, &process) == 0)
        FOUND(node, PORT_IN_USE,
              arena_printf("%s (PID %d, UID %u, in %s) listens on slurmd's port %u", process.name, pid,
                           process.uid, process_unit(pid) ?: "no unit", port),
              arena_printf("Change SlurmdPort, or stop that program: kill %d", pid), .awaited = pid);
    else if (address_try_bind(address) == -EADDRINUSE) /* still */
        FOUND(node, PORT_IN_USE,
              holder ? arena_printf("A process of UID %u listens on slurmd's port %u", holder->uid, port)
                     : arena_printf("A connection of another program uses slurmd's port %u", port),
              arena_printf("Find it with: ss -tanp sport = %u", port));
    else
        node_passed(node, arena_printf("Port %u is free", port));
}

void check_port(Node *node) {
    Address address;

    if (node->options.future) {
        node_skipped(node, "The controller picks the node, and with it the port");
        return;
    }
    if (!network_bind_address(node, node->config->port, &address))
        return;

    int r = address_try_bind(&address);
    if (r == -EADDRINUSE)
        holder_report(node, &address);
    else if (r == -EADDRNOTAVAIL)
        FOUND(node, INTERFACE_DOWN,
              arena_printf("With NoInAddrAny slurmd binds to %s, which no interface has",
                           address_format(&address)));
    else if (r == 0)
        node_passed(node, arena_printf("Port %u is free", node->config->port));
    else
        node_skipped(node, arena_printf("Cannot try port %u: %s", node->config->port, strerror(-r)));
}
