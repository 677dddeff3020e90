#pragma once

#include "base/arena.h"

/* What follows the last slash, and what precedes it. */
const char *path_name(const char *path);
const char *path_parent(const char *path);

/* `name` itself if it is absolute. */
const char *path_join(const char *directory, const char *name);

void paths_sort_by_name(Strings paths);

/* Without doubled or final slashes. */
const char *path_tidy(const char *path);
bool path_is_under(const char *path, const char *directory);

/* Where the symbolic link `path` points, or NULL. */
const char *path_follow(const char *path);

/* Like realpath(), but for a path whose end, or whose link target, does not exist yet. */
const char *path_resolve(const char *path);
