#include "base/hung.h"

#include <sys/wait.h>

#include "base/mounts.h"
#include "base/path.h"
#include "base/text.h"

/* The mount that the path is on. A path on the root file system must hang behind a link. */
static const char *surroundings(const char *path) {
    Mounts mounts = mounts_current();

    if (*path != '/' || path_is_under(path, "/proc"))
        return NULL;
    for (const char *above = path_tidy(path); !streq(above, "/"); above = path_parent(above))
        if (mounts_find(mounts, above))
            return above;
    return streq(path_parent(path), "/") ? path : path_parent(path);
}

bool hung_steps_add(HungSteps *hung, const StepLog *log, pid_t stuck) {
    HungStep *item = hung->items;

    while (item < hung->items + hung->count && item->step != log->current)
        item++;
    if (!log->current || item == hung->items + STEPS_HUNG_MAX)
        return false;
    if (item == hung->items + hung->count)
        hung->items[hung->count++] = (HungStep){.step = log->current};

    item->refused = true;
    item->stuck = stuck;
    TEXT_COPY(item->name, log->name);
    TEXT_COPY(item->surroundings, surroundings(log->name));
    return true;
}

void hung_steps_forgive(HungSteps *hung) {
    size_t kept = 0;

    LIST_FOREACH(item, *hung) {
        if (item->stuck <= 0 || waitpid(item->stuck, NULL, WNOHANG) != 0)
            continue;

        /* Taken before the step, as the mount may be replaced during it. So a first hang is never final. */
        uint64_t mounts = mounts_fingerprint(item->name);
        item->refused = item->refused && item->mounts == mounts;
        item->mounts = mounts;
        hung->items[kept++] = *item;
    }
    hung->count = kept;
}
