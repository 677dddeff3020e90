#include "base/listeners.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>

#include "base/arena.h"
#include "base/process.h"

static Listener listener_from(const struct inet_diag_msg *message) {
    Listener listener = {.inode = message->idiag_inode, .uid = message->idiag_uid};
    Address *address = &listener.address;

    address->any.sa_family = message->idiag_family;
    if (message->idiag_family == AF_INET) {
        address->v4.sin_port = message->id.idiag_sport;
        address->v4.sin_addr.s_addr = message->id.idiag_src[0];
    } else {
        address->v6.sin6_port = message->id.idiag_sport;
        memcpy(&address->v6.sin6_addr, message->id.idiag_src, sizeof(address->v6.sin6_addr));
    }
    return listener;
}

/* /proc/net/tcp would walk the table of all connections, which takes milliseconds on a large machine. */
static int family_read(int fd, uint8_t family, Listeners *listeners) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {
        {.nlmsg_len = sizeof(request),
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
        {.sdiag_family = family, .sdiag_protocol = IPPROTO_TCP, .idiag_states = 1 << TCP_LISTEN},
    };
    _Alignas(struct nlmsghdr) char buffer[8192];

    if (send(fd, &request, sizeof(request), 0) < 0)
        return -errno;
    for (;;) {
        ssize_t size = recv(fd, buffer, sizeof(buffer), 0);

        if (size < 0)
            return -errno;
        for (struct nlmsghdr *header = (void *)buffer; NLMSG_OK(header, size);
             header = NLMSG_NEXT(header, size)) {
            if (header->nlmsg_type == NLMSG_DONE || header->nlmsg_type == NLMSG_ERROR)
                return *(int *)NLMSG_DATA(header);
            LIST_APPEND(*listeners, listener_from(NLMSG_DATA(header)));
        }
    }
}

int listeners_read(Listeners *listeners) {
    CLOSES int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);

    *listeners = (Listeners){0};
    if (fd < 0)
        return -errno;

    int r = family_read(fd, AF_INET, listeners);
    if (r == 0)
        family_read(fd, AF_INET6, listeners); /* the kernel may have no IPv6 */
    return r;
}

const Listener *listeners_find(Listeners listeners, pid_t pid) {
    LIST_FOREACH(listener, listeners)
        if (process_has_socket(pid, listener->inode))
            return listener;
    return NULL;
}
