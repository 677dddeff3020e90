#pragma once

/* Searches through all processes. */

#include "base/process.h"

typedef struct Processes {
    Process *items;
    size_t count;
} Processes;

/* The processes whose executable's name starts with `prefix`; or, where that is hidden from us, whose name.
 * This one and its parent are left out. */
Processes processes_find(const char *prefix);

/* The first process that has the socket open, or 0. Slow: it looks at every descriptor of every process. */
pid_t socket_find_owner(ino_t inode);
