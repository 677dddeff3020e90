#include "base/mounts.h"

#include <mntent.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"

static Mounts mounts_read(const char *table) {
    Mounts mounts = {0};
    FILE *file = setmntent(table, "re");

    if (!file)
        return mounts;
    for (struct mntent *entry; (entry = getmntent(file));)
        LIST_APPEND(mounts, (Mount){path_tidy(entry->mnt_dir), arena_strdup(entry->mnt_type)});
    endmntent(file);
    return mounts;
}

Mounts mounts_current(void) {
    return mounts_read("/proc/self/mounts");
}

Mounts mounts_in_fstab(void) {
    return mounts_read("/etc/fstab");
}

const Mount *mounts_find(Mounts mounts, const char *path) {
    const Mount *found = NULL;

    LIST_FOREACH(mount, mounts)
        if (streq(mount->path, path) && !streq(mount->type, "autofs"))
            found = mount;
    return found;
}
