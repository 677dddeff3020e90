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

typedef struct Step {
    uint64_t id;    /* 0 for none */
    char name[256]; /* or its beginning. That of a step on a file is the path */
} Step;

typedef struct HungStep {
    Step step;
    bool refused;
    char surroundings[256]; /* a directory in which other steps will hardly do better, or empty */

    /* For hung.c alone. */
    pid_t stuck;
    uint64_t footing;
    unsigned guesses; /* chances in a row for a new mount that may have nothing to do with the step */
    usec_t since, retry_at;
} HungStep;

typedef struct HungSteps {
    size_t count;
    HungStep items[STEPS_HUNG_MAX];
} HungSteps;

/* What a worker shares with its parent. */
typedef struct StepLog {
    Step current;
    pid_t group;    /* a process group to end together with the worker */
    bool overran;   /* something ran out of patience */
    Step abandoned; /* the latest whose group had to be killed */
    pid_t abandoned_group;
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
void step_abandon_group(void);
