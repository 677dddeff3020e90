#include "base/mounts.h"

#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"

/* The kernel writes a space, a tab, a line break and a backslash as \ooo. */
static const char *unescape(const char *text) {
    char *plain = arena_strdup(text);

    for (char *at = plain; (at = strchr(at, '\\')) && strspn(at + 1, DIGITS) >= 3; at++) {
        *at = (char)strtol(arena_strndup(at + 1, 3), NULL, 8);
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return plain;
}

Mounts mounts_current(void) {
    Mounts mounts = {0};
    FILE *file = fopen("/proc/self/mountinfo", "re");
    char *line = NULL;

    if (!file)
        return mounts;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        char point[4 * KIB], type[64];
        const char *rest = strstr(line, " - ");

        if (rest && sscanf(line, "%*s %*s %*s %*s %4095s", point) == 1 && sscanf(rest, " - %63s", type) == 1)
            LIST_APPEND(mounts, (Mount){unescape(point), arena_strdup(type), strtol(line, NULL, 10)});
    }
    free(line);
    fclose(file);
    return mounts;
}

Mounts mounts_in_fstab(void) {
    Mounts mounts = {0};
    FILE *file = setmntent("/etc/fstab", "re");

    if (!file)
        return mounts;
    for (struct mntent *entry; (entry = getmntent(file));)
        LIST_APPEND(mounts, (Mount){path_tidy(entry->mnt_dir), arena_strdup(entry->mnt_type), 0});
    endmntent(file);
    return mounts;
}

const Mount *mounts_find(Mounts mounts, const char *path) {
    const Mount *found = NULL;

    LIST_FOREACH(mount, mounts)
        if (streq(mount->path, path) && !streq(mount->type, "autofs"))
            found = mount;
    return found;
}

static const Mount *deepest_above(Mounts mounts, const char *path) {
    const Mount *found = NULL;

    LIST_FOREACH(mount, mounts)
        if (!streq(mount->path, "/") && path_is_under(path, mount->path) &&
            (!found || strlen(mount->path) >= strlen(found->path)))
            found = mount;
    return found;
}

static const char *follow_links(Mounts mounts, const char *path) {
    const char *reached = "/";

    for (int links = 0; *(path += strspn(path, "/"));) {
        const char *name = arena_strndup(path, strcspn(path, "/")), *target;

        path += strlen(name);
        if (streq(name, "."))
            continue;
        reached = streq(name, "..") ? path_parent(reached) : path_tidy(path_join(reached, name));
        if (!deepest_above(mounts, reached) && links < MAXSYMLINKS && (target = path_follow(reached))) {
            path = arena_printf("%s%s", target, path);
            reached = "/";
            links++;
        }
    }
    return reached;
}

const Mount *mounts_holding(Mounts mounts, const char *path) {
    return deepest_above(mounts, follow_links(mounts, path));
}

bool mounts_differ_at(Mounts mounts, Mounts before, const char *path) {
    const char *reached = follow_links(mounts, path);
    const Mount *is = deepest_above(mounts, reached), *was = deepest_above(before, reached);

    return is && was ? is->id != was->id : is != was;
}

const char *mounts_entrance(Mounts mounts, const char *path) {
    const Mount *mount = mounts_holding(mounts, path);

    if (!mount || streq(mount->type, "proc") || streq(mount->type, "autofs"))
        return NULL;
    while (mounts_holding(mounts, path_parent(path)) == mount)
        path = path_parent(path);
    return path;
}
