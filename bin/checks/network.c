/* Slurm looks up even the wildcard with AI_ADDRCONFIG, which fails while a host has only its loopback
 * address. */

#include <ifaddrs.h>

#include "checks.h"

static const char *family_name(int family) {
    return family == AF_INET ? "IPv4 " : family == AF_INET6 ? "IPv6 " : "";
}

bool network_bind_address(Node *node, uint16_t port, Address *address) {
    const SlurmConfig *config = node->config;
    const char *host = config->binds_to_hostname ? node->host.nodename : NULL;
    Addresses addresses;

    if (!host && config->controllers.family == AF_INET && node->has_ipv4) {
        *address = (Address){.v4 = {.sin_family = AF_INET, .sin_port = htons(port)}};
        return true;
    }

    int error = address_lookup(host, port, config->controllers.family, &addresses);

    if (error && host)
        FOUND(node, INTERFACE_DOWN,
              arena_printf("With NoInAddrAny slurmd binds to %s, which does not resolve (%s)", host,
                           lookup_strerror(error)),
              "Add this host to DNS or /etc/hosts.");
    else if (error)
        FOUND(node, INTERFACE_DOWN,
              arena_printf("This host has no %saddress", family_name(config->controllers.family)));
    if (error)
        return false;

    /* With IPv6 enabled, Slurm's wildcard is that of IPv6, which takes in IPv4 as well. */
    *address = addresses.items[0];
    for (size_t i = 0; !host && i < addresses.count; i++)
        if (addresses.items[i].any.sa_family == AF_INET6)
            *address = addresses.items[i];
    return true;
}

static bool has_routable_address(void) {
    struct ifaddrs *list = NULL;
    bool found = getifaddrs(&list) < 0; /* then there is no proof */

    for (const struct ifaddrs *at = list; at && !found; at = at->ifa_next)
        found = address_is_routable(at->ifa_addr);
    freeifaddrs(list);
    return found;
}

void check_network(Node *node) {
    int family = node->config ? node->config->controllers.family : AF_UNSPEC;
    Addresses addresses;

    /* Where the family is open, IPv4 is the quick test. */
    bool usable = address_lookup(NULL, 0, family ?: AF_INET, &addresses) == 0;

    node->has_ipv4 = usable && family != AF_INET6;
    if (usable || (family == AF_UNSPEC && has_routable_address())) {
        node->known |= FACT_NETWORK;
        node_passed(node, "This host has an address");
        return;
    }
    FOUND(node, INTERFACE_DOWN,
          arena_printf("This host has no %saddress but the loopback's", family_name(family)),
          .advisory = !node->configless && node->service.daemon != DAEMON_SLURMD &&
                      node->order->purpose == PURPOSE_START);
}
