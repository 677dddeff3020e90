/* Interface=: a network interface that is up and has an address, or an InfiniBand device with an active port.
 */

#include <ifaddrs.h>
#include <net/if.h>

#include "base/path.h"
#include "checks.h"

static const char *attribute(const char *path) {
    char text[64] = {0};

    return file_read_start(path, text, sizeof(text) - 1) > 0 ? arena_strdup(text_trim(text)) : NULL;
}

/* NULL if `port`, or without it any port, is active; otherwise the state, such as "2: INIT". */
static const char *ports_inactive(const char *device, const char *port) {
    const char *state = "absent";
    Strings ports;

    directory_list(path_join(device, "ports"), &ports);
    LIST_FOREACH(each, ports) {
        if (port && !streq(port, *each))
            continue;
        state = attribute(arena_printf("%s/ports/%s/state", device, *each)) ?: state;
        if (strstr(state, "ACTIVE"))
            return NULL;
    }
    return state;
}

/* The state of the port beneath an IP-over-InfiniBand interface, if that is not active. */
static const char *fabric_inactive(const char *name) {
    const char *interface = path_join("/sys/class/net", name),
               *parent = path_join(interface, "device/infiniband");
    long port = text_to_number(attribute(path_join(interface, "dev_port")), 255);
    Strings devices;

    if (!streq(attribute(path_join(interface, "type")), "32") || directory_list(parent, &devices) < 0 ||
        !devices.count)
        return NULL;
    return ports_inactive(path_join(parent, devices.items[0]), arena_printf("%ld", MAX(port, 0) + 1));
}

static const char *interface_problem(const char *name) {
    const char *inactive = fabric_inactive(name);
    bool exists = false, addressed = false;
    struct ifaddrs *list = NULL;
    unsigned flags = 0;

    getifaddrs(&list);
    for (const struct ifaddrs *at = list; at; at = at->ifa_next) {
        const char *rest = text_after(at->ifa_name, name);

        if (!rest || (*rest && *rest != ':')) /* "eth0:1" is an address of eth0 */
            continue;
        exists = true;
        flags = at->ifa_flags;
        addressed = addressed || address_is_routable(at->ifa_addr) || flags & IFF_LOOPBACK;
    }
    freeifaddrs(list);

    return !exists                  ? "does not exist"
           : !(flags & IFF_UP)      ? "is down"
           : inactive               ? arena_printf("has an InfiniBand port that is not active (%s)", inactive)
           : !(flags & IFF_RUNNING) ? "has no carrier"
           : !addressed             ? "has no address"
                                    : NULL;
}

void gate_interface(Node *node, const char *name) {
    const char *port = strchr(name, ':');
    const char *device = arena_printf("/sys/class/infiniband/%.*s", (int)strcspn(name, ":"), name);
    bool fabric = file_exists(device);
    const char *problem = fabric ? ports_inactive(device, port ? port + 1 : NULL) : interface_problem(name);

    if (!problem)
        node_passed(node, arena_printf("%s is up", name));
    else if (fabric)
        GATE_CLOSED(node, INTERFACE_DOWN, arena_printf("%s has no active port (%s)", name, problem),
                    "See to the cable and the subnet manager; see: ibstat");
    else
        GATE_CLOSED(node, INTERFACE_DOWN, arena_printf("%s %s", name, problem));
}
