#pragma once

/* Changes on this host that can end a fault: files, mounts, the host name, addresses, the clock, a process.
 */

#include <sys/types.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "base/watch.h"

typedef enum EventSource {
    EVENT_FILES,
    EVENT_MOUNTS,
    EVENT_HOSTNAME,
    EVENT_NETWORK,
    EVENT_CLOCK,
    EVENT_PROCESS,
    EVENT_SOURCES,
} EventSource;

typedef struct Events {
    int fds[EVENT_SOURCES];
    const WatchList *watches;
    struct utsname host;
    bool ignores_mounts;
} Events;

/* With nothing open, events_wait() only waits. A source that cannot be opened is left to the polling. */
void events_init(Events *events);
void events_open(Events *events, const WatchList *watches);

/* Makes the end of `pid` an event, in place of any earlier process. 0 for none. */
void events_await_process(Events *events, pid_t pid);

/* Waits until `deadline` at most, or until `fd` is readable. Returns whether something has changed. */
bool events_wait(Events *events, int fd, usec_t deadline);
