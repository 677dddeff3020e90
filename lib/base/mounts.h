#pragma once

#include "base/arena.h"

typedef struct Mount {
    const char *path;
    const char *type;
} Mount;

typedef struct Mounts {
    Mount *items;
    size_t count;
} Mounts;

Mounts mounts_current(void);
Mounts mounts_in_fstab(void);

/* The topmost mount at exactly `path`, or NULL. An automount that has not happened is no mount. */
const Mount *mounts_find(Mounts mounts, const char *path);

/* Changes when a mount on the way to `path` is replaced, even by its like. Looks at no file, so it cannot
 * follow links; it takes in every FUSE mount instead, those being the ones that keep a process for good. */
uint64_t mounts_fingerprint(const char *path);
