#pragma once

#include <netinet/in.h>

#include "base/macro.h"

typedef union Address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

#define ADDRESSES_MAX 16

typedef struct Addresses {
    size_t count;
    Address items[ADDRESSES_MAX];
} Addresses;

/* Not a value that getaddrinfo() returns. */
#define LOOKUP_TIMED_OUT 1

/* Looks `host` up as Slurm does; NULL is the wildcard. Returns 0, an EAI_ code or LOOKUP_TIMED_OUT. */
int address_lookup(const char *host, uint16_t port, int family, Addresses *addresses);
const char *lookup_strerror(int error);

/* The numeric form, without the port. */
const char *address_format(const Address *address);
uint16_t address_port(const Address *address);

/* Whether other hosts could reach it: neither loopback nor IPv6 link-local. */
bool address_is_routable(const struct sockaddr *address);

/* Whether a server could bind to it: 0, -EADDRINUSE, -EADDRNOTAVAIL and so on. Disturbs no other socket. */
int address_try_bind(const Address *address);
