#pragma once

/* What /proc says about other processes. */

#include <sys/types.h>

#include "base/arena.h"
#include "base/clock.h"

typedef struct Process {
    pid_t pid;
    pid_t parent;
    uid_t uid;              /* the real one */
    usec_t started;         /* on CLOCK_BOOTTIME; together with the PID it names one process for good */
    const char *name;       /* which any process can choose */
    const char *executable; /* NULL if we may not know */
} Process;

typedef struct Processes {
    Process *items;
    size_t count;
} Processes;

/* Returns -ESRCH for a process that is gone, going or a zombie. */
int process_read(pid_t pid, Process *process);

bool process_is_alive(pid_t pid, usec_t started);

/* The processes whose executable's name starts with `prefix`; or, where that is hidden from us, whose name.
 * This one and its parent are left out. */
Processes processes_find(const char *prefix);

Strings process_arguments(pid_t pid);
Strings process_environment(pid_t pid);

/* Whether it has our view of processes, network and host name. True if we may not know. */
bool process_shares_namespaces(pid_t pid);
bool process_has_socket(pid_t pid, ino_t inode);

/* The first process that has the socket open, or 0. Slow: it looks at every descriptor of every process. */
pid_t socket_find_owner(ino_t inode);

/* A descriptor that becomes readable when the process ends, or a negative errno (before Linux 5.3). */
int process_open(pid_t pid);

/* Signals this very process, and no other that has taken its PID. */
int process_signal(pid_t pid, usec_t started, int signal);
