#pragma once

#include "base/arena.h"

typedef struct Mount {
    const char *path;
    const char *type;
    long id; /* the kernel's, which tells a mount from its like that has replaced it; 0 in fstab */
} Mount;

typedef struct Mounts {
    Mount *items;
    size_t count;
} Mounts;

Mounts mounts_current(void);
Mounts mounts_in_fstab(void);

/* The topmost mount at exactly `path`, or NULL. An automount that has not happened is no mount. */
const Mount *mounts_find(Mounts mounts, const char *path);

/* The mount that an absolute `path` is on, or NULL for the root file system. Any other may be dead, so links
 * are followed on that one only. */
const Mount *mounts_holding(Mounts mounts, const char *path);
