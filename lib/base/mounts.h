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

/* These take an absolute `path`, and follow its links on the root file system only, as any other may be dead.
 * So `mounts` must be current. */

/* The mount that `path` is on, or NULL for the root file system. */
const Mount *mounts_holding(Mounts mounts, const char *path);
bool mounts_differ_at(Mounts mounts, Mounts before, const char *path);

/* The shortest beginning of `path` that is on its mount, if what lies below shares one fate; else NULL. */
const char *mounts_entrance(Mounts mounts, const char *path);
