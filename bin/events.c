#include "events.h"

#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include "base/process.h"
#include "base/text.h"

void events_init(Events *events) {
    for (EventSource source = 0; source < EVENT_SOURCES; source++)
        events->fds[source] = -1;
    events->watches = NULL;
    events->ignores_mounts = false;
}

static int network_open(void) {
    const struct sockaddr_nl groups = {.nl_family = AF_NETLINK,
                                       .nl_groups = RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR};
    int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);

    if (bind(fd, (const struct sockaddr *)&groups, sizeof(groups)) < 0)
        fd_close(&fd);
    return fd;
}

/* A timer that never expires, but is cancelled when the clock is set. */
static void clock_arm(int fd) {
    timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                    &(struct itimerspec){.it_value.tv_sec = INT32_MAX}, NULL);
}

void events_open(Events *events, const WatchList *watches) {
    events->watches = watches;
    events->fds[EVENT_FILES] = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    events->fds[EVENT_MOUNTS] = open("/proc/self/mounts", O_RDONLY | O_CLOEXEC);
    events->fds[EVENT_HOSTNAME] = open("/proc/sys/kernel/hostname", O_RDONLY | O_CLOEXEC);
    uname(&events->host);
    events->fds[EVENT_NETWORK] = network_open();
    events->fds[EVENT_CLOCK] = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    clock_arm(events->fds[EVENT_CLOCK]);
}

void events_await_process(Events *events, pid_t pid) {
    fd_close(&events->fds[EVENT_PROCESS]);
    events->fds[EVENT_PROCESS] = pid ? process_open(pid) : -1;
}

static bool event_take(Events *events, EventSource source) {
    int *fd = &events->fds[source];
    char discard[256];

    if (source == EVENT_FILES)
        return watch_drain(*fd, events->watches);
    if (source == EVENT_NETWORK)
        while (read(*fd, discard, sizeof(discard)) > 0)
            continue;
    if (source == EVENT_CLOCK) {
        bool was_set = read(*fd, discard, sizeof(uint64_t)) < 0;

        if (was_set)
            clock_arm(*fd);
        return was_set;
    }
    if (source == EVENT_HOSTNAME) { /* the kernel also tells of a change in any container */
        struct utsname before = events->host;

        uname(&events->host);
        return !streq(before.nodename, events->host.nodename);
    }
    if (source == EVENT_PROCESS)
        fd_close(fd);
    return source != EVENT_MOUNTS || !events->ignores_mounts;
}

bool events_wait(Events *events, int fd, usec_t deadline) {
    struct pollfd fds[EVENT_SOURCES + 1] = {[EVENT_SOURCES] = {.fd = fd, .events = POLLIN}};
    bool changed = false;

    for (EventSource source = 0; source < EVENT_SOURCES; source++)
        fds[source] =
            (struct pollfd){.fd = events->fds[source],
                            .events = source == EVENT_MOUNTS || source == EVENT_HOSTNAME ? POLLPRI : POLLIN};
    if (poll(fds, ELEMENTSOF(fds), msec_until(deadline)) <= 0)
        return false;
    for (EventSource source = 0; source < EVENT_SOURCES; source++)
        if (fds[source].revents && event_take(events, source))
            changed = true;
    return changed;
}
