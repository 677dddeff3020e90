#pragma once

/* How this host runs munged, and whether munged would accept its files. */

#include "node.h"

/* How the unit that should serve a socket runs munged. */
typedef struct Munged {
    const char *unit; /* NULL if there is none; then nothing else is set */
    const char *user;
    const char *key;
    const char *log_file;
    const char *seed_file;
    bool force; /* it overlooks owners and modes */
} Munged;

Munged munged_find(const Node *node, const char *socket);

/* What in its files keeps it from starting. Without a cause if nothing does. */
Finding munged_judge_files(const Munged *munged);
