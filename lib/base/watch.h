#pragma once

/* Turns a change to any file that a worker has looked at into an event for its parent. The worker sets the
 * watches, because inotify_add_watch() hangs on a dead mount like any other call, and it does so before it
 * looks, so that no change falls in between. */

#include "base/macro.h"

#define WATCHES_MAX 256

/* The directory entries that matter. Shared between the worker and its parent. */
typedef struct WatchList {
    size_t count;
    uint64_t entries[WATCHES_MAX];
} WatchList;

/* From now on watch_path() adds to the inotify instance `fd` and to `list`. */
void watch_attach(int fd, WatchList *list);

/* Watches `path`, which need not exist yet, and what it links to. With a final slash: all that is in it. */
void watch_path(const char *path);

/* Reads the pending events, and returns whether any of them matters. */
bool watch_drain(int fd, const WatchList *list);
