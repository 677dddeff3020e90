#include "base/step.h"

#include <pthread.h>

#include "base/path.h"
#include "base/text.h"
#include "base/worker.h"

/* Parsing and scanning are bounded by the limits on their input; this only catches a defect. */
#define BETWEEN_STEPS (10 * SEC)

static StepLog *own_log;
static const HungSteps *known_hung;
static usec_t own_patience = STEP_PATIENCE;

static void steps_detach(void) {
    own_log = NULL;
}

void steps_set_patience(usec_t patience) {
    own_patience = patience;
}

void steps_attach(StepLog *log, const HungSteps *hung) {
    own_log = log;
    known_hung = hung;
    pthread_atfork(NULL, NULL, steps_detach);
    worker_allow(BETWEEN_STEPS);
}

bool steps_attached(void) {
    return own_log;
}

bool step_begin(const char *name) {
    if (!own_log)
        return true;

    uint64_t step = hash_text(0, name) | 1;
    usec_t patience = own_patience;
    LIST_FOREACH(hung, *known_hung) {
        if (hung->refused && hung->step.id == step) {
            step_overran();
            return false;
        }
        /* Patience that has grown is left alone, so that a slow mount passes in the end. */
        if (hung->refused && own_patience == STEP_PATIENCE && *hung->surroundings &&
            path_is_under(name, hung->surroundings))
            patience = BESIDE_A_HANG;
    }
    TEXT_COPY(own_log->current.name, name);
    own_log->current.id = step;
    worker_allow(patience);
    return true;
}

void step_end(void) {
    if (!own_log)
        return;
    worker_allow(BETWEEN_STEPS);
    own_log->current.id = 0;
}

usec_t step_patience(void) {
    return own_patience;
}

void step_overran(void) {
    if (own_log)
        own_log->overran = true;
}

void step_set_group(pid_t group) {
    if (own_log)
        own_log->group = group;
}

void step_abandon_group(void) {
    if (!own_log)
        return;
    own_log->abandoned = own_log->current;
    own_log->abandoned_group = own_log->group;
    step_overran();
}
