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

uint64_t mounts_fingerprint(const char *path) {
    FILE *file = fopen("/proc/self/mountinfo", "re");
    char line[4 * KIB], point[sizeof(line)];
    uint64_t hash = 0;

    if (!file)
        return 0;
    while (fgets(line, sizeof(line), file))
        if (sscanf(line, "%*s %*s %*s %*s %4095s", point) == 1 &&
            (path_is_under(path, point) || strstr(line, " - fuse")))
            hash = hash_text(hash, line);
    fclose(file);
    return hash;
}
