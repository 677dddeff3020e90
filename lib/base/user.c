#include "base/user.h"

#include "base/arena.h"
#include "base/step.h"
#include "base/text.h"
#include "base/watch.h"

int user_lookup(const char *name, const struct passwd **entry) {
    long number = text_to_number(name, INT32_MAX);

    if (!step_begin(arena_printf("user %s", name)))
        return -ETIMEDOUT;
    watch_path("/etc/passwd");
    *entry = getpwnam(name) ?: number >= 0 ? getpwuid(number) : NULL;
    step_end();
    return *entry ? 0 : -ENOENT;
}
