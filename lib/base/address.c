#include "base/address.h"

#include <netdb.h>

#include "base/arena.h"
#include "base/step.h"

int address_lookup(const char *host, uint16_t port, int family, Addresses *addresses) {
    struct addrinfo *list, hints = {.ai_family = family,
                                    .ai_socktype = SOCK_STREAM,
                                    .ai_flags = AI_ADDRCONFIG | AI_NUMERICSERV | AI_PASSIVE};

    addresses->count = 0;
    if (!step_begin(arena_printf("look up %s", host ?: "*")))
        return LOOKUP_TIMED_OUT;

    int error = getaddrinfo(host, arena_printf("%u", port), &hints, &list);
    step_end();
    if (error)
        return error;
    for (struct addrinfo *at = list; at && addresses->count < ADDRESSES_MAX; at = at->ai_next)
        memcpy(&addresses->items[addresses->count++], at->ai_addr, MIN(at->ai_addrlen, sizeof(Address)));
    freeaddrinfo(list);
    return 0;
}

const char *lookup_strerror(int error) {
    return error == LOOKUP_TIMED_OUT ? arena_printf("no answer within %d s", (int)(step_patience() / SEC))
                                     : gai_strerror(error);
}

const char *address_format(const Address *address) {
    char text[NI_MAXHOST] = "?";

    getnameinfo(&address->any, sizeof(*address), text, sizeof(text), NULL, 0, NI_NUMERICHOST);
    return arena_strdup(text);
}

uint16_t address_port(const Address *address) {
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

bool address_is_routable(const struct sockaddr *address) {
    const Address *full = (const void *)address;

    if (address && address->sa_family == AF_INET)
        return ntohl(full->v4.sin_addr.s_addr) >> 24 != IN_LOOPBACKNET;
    return address && address->sa_family == AF_INET6 && !IN6_IS_ADDR_LOOPBACK(&full->v6.sin6_addr) &&
           !IN6_IS_ADDR_LINKLOCAL(&full->v6.sin6_addr);
}

int address_try_bind(const Address *address) {
    CLOSES int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        bind(fd, &address->any, sizeof(*address)) < 0)
        return -errno;
    return 0;
}
