#include "base/path.h"

#include <limits.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/text.h"

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *path_parent(const char *path) {
    const char *slash = strrchr(path, '/');

    return !slash ? "." : slash == path ? "/" : arena_strndup(path, slash - path);
}

const char *path_join(const char *directory, const char *name) {
    return *name == '/' ? name : arena_printf("%s/%s", streq(directory, "/") ? "" : directory, name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(path_name(*(char *const *)a), path_name(*(char *const *)b));
}

void paths_sort_by_name(Strings paths) {
    if (paths.count > 1)
        qsort(paths.items, paths.count, sizeof(*paths.items), compare_names);
}

const char *path_tidy(const char *path) {
    return arena_printf("%s%s", *path == '/' ? "/" : "", strings_join(strings_split(path, "/"), "/"));
}

bool path_is_under(const char *path, const char *directory) {
    const char *rest = text_after(path, directory);

    return rest && (*rest == '/' || !*rest || streq(directory, "/"));
}

const char *path_follow(const char *path) {
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof(target));

    return size > 0 ? path_join(path_parent(path), arena_strndup(target, size)) : NULL;
}

const char *path_resolve(const char *path) {
    const char *missing = "";
    char real[PATH_MAX];

    path = path_tidy(path);
    for (int links = 0; *path == '/' && !streq(path, "/");) {
        if (realpath(path, real))
            return path_tidy(arena_printf("%s%s", real, missing));

        const char *target = links < MAXSYMLINKS ? path_follow(path) : NULL;
        if (target) {
            path = path_tidy(target);
            links++;
        } else {
            missing = arena_printf("/%s%s", path_name(path), missing);
            path = path_parent(path);
        }
    }
    return path_tidy(arena_printf("%s%s", path, missing));
}
