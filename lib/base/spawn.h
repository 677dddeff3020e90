#pragma once

#include "base/file.h"

typedef struct Spawn {
    char *const *argv;    /* argv[0] is an absolute path */
    const char *variable; /* NAME=VALUE to add to the clean environment, or NULL */
    const char *another;
    bool unprivileged;
} Spawn;

/* Runs a program for up to step_patience(), then ends its whole process group. Returns its wait status,
 * -ETIMEDOUT, or another negative errno. `output` gets the start of what it printed. */
int spawn_run(const Spawn *spawn, Buffer *output);
