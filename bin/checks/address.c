/* Whether the address that the controller has for this node leads here, and how long look-ups take. */

#include "base/step.h"
#include "checks.h"

#define SLOW (1 * SEC)

static void lookup_slow(Node *node, const char *host, const char *how_long) {
    FOUND(node, SLOW_LOOKUP, arena_printf("Looking up %s takes %s", host, how_long));
}

void check_address(Node *node) {
    const char *host = node->record.address;
    Addresses addresses;

    if (node->controller_lookup >= SLOW)
        lookup_slow(node, node->controller, arena_printf("%d ms", (int)(node->controller_lookup / MSEC)));
    if (!*host) {
        node_skipped(node, "The controller has no address for this node yet");
        return;
    }

    usec_t began = now();
    int error = address_lookup(host, 0, node->config->controllers.family, &addresses);
    int milliseconds = (int)((now() - began) / MSEC);
    bool local = false;
    for (size_t i = 0; i < addresses.count; i++)
        local = local || address_try_bind(&addresses.items[i]) != -EADDRNOTAVAIL;

    if (error == LOOKUP_TIMED_OUT)
        lookup_slow(node, host, arena_printf("over %d s", (int)(step_patience() / SEC)));
    else if (error && !node_daemon(node)) /* a cloud node gets its address when it registers */
        node_skipped(node, arena_printf("%s does not resolve, but slurmd is not running", host));
    else if (error)
        FOUND(node, NODE_ADDRESS,
              arena_printf("The controller sends to %s, which does not resolve here (%s, after %d ms)", host,
                           lookup_strerror(error), milliseconds));
    else if (!local)
        FOUND(
            node, NODE_ADDRESS,
            arena_printf("The controller sends to %s, and %s is not an address of this host (unless by NAT)",
                         host, address_format(&addresses.items[0])));
    else if (milliseconds >= SLOW / MSEC)
        lookup_slow(node, host, arena_printf("%d ms", milliseconds));
    else
        node_passed(
            node,
            arena_printf("The controller sends to %s, which is this host (%s; look-up %d ms, of %s %d ms)",
                         host, address_format(&addresses.items[0]), milliseconds, node->controller,
                         (int)(node->controller_lookup / MSEC)));
}
