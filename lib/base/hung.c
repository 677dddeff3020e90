#include "base/hung.h"

#include <signal.h>
#include <sys/wait.h>

#include "base/text.h"

#define RETRY_FIRST MINUTE
#define GUESSES_MAX 3

static bool is_on_path(const Step *step) {
    return *step->name == '/';
}

/* A fingerprint of the mounts that the step may depend on. Logins mount a tmpfs all day. */
static uint64_t footing(const Step *step) {
    Mounts mounts = mounts_current();
    const Mount *holding = is_on_path(step) ? mounts_holding(mounts, step->name) : NULL;
    uint64_t hash = 1;

    LIST_FOREACH(mount, mounts)
        if (is_on_path(step) ? mount == holding : !streq(mount->type, "tmpfs"))
            hash = HASH_VALUE(hash, mount->id);
    return hash;
}

bool step_was_remounted(const Step *step, Mounts before) {
    ArenaMark mark = arena_mark();
    bool differs = step->id && is_on_path(step) && mounts_differ_at(mounts_current(), before, step->name);

    arena_release(mark);
    return differs;
}

bool hung_steps_add(HungSteps *hung, const Step *step, pid_t stuck) {
    HungStep *item = hung->items;

    while (item < hung->items + hung->count && item->step.id != step->id)
        item++;
    if (!step->id || item == hung->items + STEPS_HUNG_MAX)
        return false;
    if (item == hung->items + hung->count)
        hung->items[hung->count++] = (HungStep){.step = *step, .since = now()};

    item->refused = true;
    item->stuck = stuck;
    TEXT_COPY(item->surroundings, is_on_path(step) ? mounts_entrance(mounts_current(), step->name) : NULL);
    return true;
}

void hung_steps_forgive(HungSteps *hung) {
    size_t kept = 0;

    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    LIST_FOREACH(item, *hung) {
        if (!item->stuck || kill(item->stuck, 0) < 0)
            continue;

        /* The mount may be replaced during a step, so this counts only if it is taken before one. */
        uint64_t current = footing(&item->step);
        bool due = now() >= item->retry_at;
        if (due || (item->footing != current && item->guesses < GUESSES_MAX)) {
            item->refused = false;
            item->guesses = due || is_on_path(&item->step) ? 0 : item->guesses + 1;
            item->footing = current;
            item->retry_at = now() + MAX(now() - item->since, RETRY_FIRST);
        }
        hung->items[kept++] = *item;
    }
    hung->count = kept;
}
