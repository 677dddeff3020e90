/* Whether the running slurmd serves, and what it says about itself. */

#include <arpa/inet.h>

#include "base/listeners.h"
#include "base/step.h"
#include "checks.h"

static const char *local_host(const Address *address) {
    if (address->any.sa_family == AF_INET && address->v4.sin_addr.s_addr == htonl(INADDR_ANY))
        return "127.0.0.1";
    if (address->any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr))
        return "::1";
    return address_format(address);
}

void check_slurmd(Node *node) {
    const Process *daemon = node_daemon(node);
    Listeners listeners;

    if (!daemon) {
        node_skipped(node, "slurmd is not running");
        return;
    }
    if (!daemon->executable || listeners_read(&listeners) < 0) {
        node_skipped(node, arena_printf("slurmd runs as PID %d; only root can look closer", daemon->pid));
        return;
    }

    node->daemon = *daemon;
    daemon = &node->daemon;

    /* A credential goes only to a port that this very process has open. */
    const Listener *listener = daemon_listener(listeners, node->unit.name, DAEMON_SLURMD, &node->daemon);
    if (!listener) {
        /* It is in its fetch, most likely, and the checks below will say why. */
        node->starting = true;
        node_skipped(node, arena_printf("slurmd (PID %d) does not listen yet", daemon->pid));
        return;
    }

    uint16_t port = address_port(&listener->address);
    Answer answer = {0};
    Auth auth = auth_for_rpc(node);
    Exchange exchange = {local_host(&listener->address),
                         port,
                         listener->address.any.sa_family,
                         {REQUEST_SLURMD_STATUS, node->program.release},
                         &auth};
    bool can_ask = node->known & FACT_AUTH && node->known & FACT_SOURCE && !node_uses_tls(node);

    if (can_ask && exchange_run(&exchange, &answer, &(const char *){0}) == 0 &&
        answer.reply.outcome == OUTCOME_SILENT) {
        FOUND(node, NOT_REGISTERED,
              arena_printf(
                  "slurmd (PID %d) listens on port %u but does not answer; it may be in its health check",
                  daemon->pid, port),
              .awaited = daemon->pid);
        return;
    }
    if (answer.reply.outcome == OUTCOME_OK)
        node->itself = answer.reply.node;
    node_passed(node, arena_printf("slurmd (PID %d, started by %s) holds port %u", daemon->pid,
                                   node->unit.name, port));
}
