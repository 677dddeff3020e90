#include "policy/cause.h"

#include <stdio.h>

#include "base/arena.h"
#include "base/text.h"
#include "slurm/k12.h"

static const CauseInfo causes[] = {
    [CAUSE_NONE] = {"", CLASS_WARNS, PACE_ON_EVENT, "", ""},
#define CAUSE(symbol, name, class, pace, meaning, remedy) {name, CLASS_##class, PACE_##pace, meaning, remedy},
#include "policy/causes.def"
#undef CAUSE
};

const CauseInfo *cause_info(Cause cause) {
    return &causes[cause];
}

Cause cause_from_name(const char *name) {
    for (Cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        if (streq(causes[cause].name, name))
            return cause;
    return CAUSE_NONE;
}

const char *cause_message_id(Cause cause) {
    static const char project[] = "slurmd-wait-ready";
    uint8_t digest[K12_SIZE];
    char *id = arena_alloc(33);

    k12(causes[cause].name, strlen(causes[cause].name), project, strlen(project), digest);
    for (size_t i = 0; i < 16; i++)
        sprintf(id + 2 * i, "%02x", digest[i]);
    return id;
}
