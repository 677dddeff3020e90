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

/* Returns -ESRCH for a process that is gone, going or a zombie. */
int process_read(pid_t pid, Process *process);

bool process_is_alive(pid_t pid, usec_t started);

/* Reads the start of /proc/PID/`file` as a string. Returns its size, or -1. */
ssize_t process_file(pid_t pid, const char *file, char *data, size_t size);

Strings process_arguments(pid_t pid);
Strings process_environment(pid_t pid);

/* Whether it has our view of processes, network and host name. True if we may not know. */
bool process_shares_namespaces(pid_t pid);
bool process_has_socket(pid_t pid, ino_t inode);

/* A descriptor that becomes readable when the process ends, or a negative errno (before Linux 5.3). */
int process_open(pid_t pid);

/* Signals this very process, and no other that has taken its PID. */
int process_signal(pid_t pid, usec_t started, int signal);
