#pragma once

/* What was compiled into an installed Slurm daemon. */

#include "base/arena.h"
#include "slurm/options.h"

typedef struct Program {
    bool script; /* then nothing else is known */
    Release release;
    char version[32];       /* "" if it could not be found out */
    char default_conf[256]; /* likewise */
} Program;

typedef struct ProgramQuery {
    Daemon daemon;
    const char *path;
    const char *library_path; /* the unit's LD_LIBRARY_PATH, or NULL */
    bool unprivileged;        /* the unit does not run it as root, so neither may we */
    bool remember;            /* keep the answer under /run: finding it out takes longer than all checks */
} ProgramQuery;

/* Fails only if the file cannot be read. */
int program_inspect(const ProgramQuery *query, Program *program);
