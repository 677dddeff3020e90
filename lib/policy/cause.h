#pragma once

#include "base/macro.h"

typedef enum Cause {
    CAUSE_NONE,
#define CAUSE(symbol, ...) CAUSE_##symbol,
#include "policy/causes.def"
#undef CAUSE
    CAUSE_COUNT,
} Cause;

/* What a cause means by default. `check` fails on all but the last. */
typedef enum CauseClass {
    CLASS_HOLDS,      /* holds the start */
    CLASS_CONTROLLER, /* holds the start of a configless node */
    CLASS_AWAITED,    /* holds nothing, but the node does not count as registered */
    CLASS_BLOCKS,     /* holds nothing, but keeps jobs away */
    CLASS_WARNS,
} CauseClass;

/* How often to look again while it lasts. */
typedef enum Pace {
    PACE_ON_EVENT, /* its end is an event, or looking is a burden to the controller */
    PACE_POLLED,
    PACE_EAGER,
    PACE_FADING, /* at once, then ever less often */
} Pace;

typedef struct CauseInfo {
    const char *name;
    CauseClass class;
    Pace pace;
    const char *meaning;
    const char *remedy;
} CauseInfo;

const CauseInfo *cause_info(Cause cause);
Cause cause_from_name(const char *name);

/* The journal's MESSAGE_ID: 32 hex digits that follow from the name. */
const char *cause_message_id(Cause cause);
