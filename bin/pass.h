#pragma once

/* One pass over the checks. It runs in a worker, and frees nothing. */

#include "base/step.h"
#include "node.h"

/* Shared with the parent, and kept from one pass to the next. */
typedef struct Progress {
    StepLog steps;
    unsigned current; /* the check that is running */
    uint32_t crashed; /* the checks not to run again in this pass */
} Progress;

void pass_run(const Order *order, Progress *progress, Memory *memory, Report *report);

/* The name of the check that is running. */
const char *check_current(const Progress *progress);

/* Whether a check is also made once the daemon runs, so that what it found before is out of date by then. */
bool check_is_repeated(const char *name);
