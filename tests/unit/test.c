#include "test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static const char *directory;

int test_setup(void **state) {
    *state = arena_mark();
    directory = mkdtemp(arena_printf("%s/unit-test.XXXXXX", getenv("TMPDIR") ?: "/tmp"));
    return directory ? chdir(directory) : -1;
}

static int entry_remove(const char *path, const struct stat *status, int type, struct FTW *place) {
    return remove(path);
}

int test_teardown(void **state) {
    int r = chdir("/") ?: nftw(directory, entry_remove, 16, FTW_DEPTH | FTW_PHYS);

    arena_release(*state);
    return r;
}

const char *scratch(void) {
    return directory;
}

void scratch_write(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        mkdir(arena_strndup(path, slash - path), 0755);
    assert_int_equal(file_write_atomic(path, text, strlen(text)), 0);
}

char *repeat(const char *text, size_t count) {
    size_t size = strlen(text);
    char *result = arena_alloc(size * count + 1);

    for (char *end = result; count > 0; count--)
        end = mempcpy(end, text, size);
    return result;
}
