#pragma once

/* Deadlines for calls that cannot be interrupted: a look-up, a hung munged, a dead mount.
 *
 * A worker names each such step before it takes it. If the step overruns, the parent kills the worker, notes
 * the step as hung and runs the worker again; this time step_begin() refuses it. A healthy run pays nothing.
 */

#include <sys/types.h>

#include "base/clock.h"

#define STEP_PATIENCE (2 * SEC)
#define BESIDE_A_HANG (250 * MSEC) /* for a path in the surroundings of one that hung */
#define STEPS_HUNG_MAX 8

typedef char StepName[256]; /* or its beginning */

typedef struct HungStep {
    uint64_t step;
    bool refused;
    pid_t stuck;     /* a worker that has outlived SIGKILL in it, or 0 */
    uint64_t mounts; /* their fingerprint from before it hung, or 0 */
    StepName name;
    StepName surroundings; /* a directory in which other steps will hardly do better, or empty */
} HungStep;

typedef struct HungSteps {
    size_t count;
    HungStep items[STEPS_HUNG_MAX];
} HungSteps;

/* What a worker shares with its parent. */
typedef struct StepLog {
    uint64_t current; /* 0 between steps */
    StepName name;
    pid_t group;  /* a process group to end together with the worker */
    bool overran; /* something ran out of patience */
} StepLog;

/* From now on this process, but none of its children, records its steps in `log`. */
void steps_attach(StepLog *log, const HungSteps *hung);
void steps_set_patience(usec_t patience);
bool steps_attached(void);

/* Returns false if the step is known to hang. Otherwise take it, then call step_end(), which keeps errno. */
bool step_begin(const char *name);
void step_end(void);

/* For code that keeps its own deadline: how long it may take, and the way to say that this was too short. */
usec_t step_patience(void);
void step_overran(void);
void step_set_group(pid_t group);
