#pragma once

/* Slurm's host lists, such as "rack[1-2]n[01-16],login". None of these expands a list. */

#include "base/macro.h"

/* The number of names, or -EINVAL for a list that Slurm refuses or that has too many brackets in one name. */
int64_t hostlist_count(const char *list);

/* The position of the first `name`, -ENOENT, or -EINVAL. */
int64_t hostlist_find(const char *list, const char *name);

/* The name at `position`, or NULL. */
const char *hostlist_nth(const char *list, int64_t position);
