#pragma once

/* What one pass over the checks found. It feeds the status line, the journal, the terminal and JSON alike. */

#include <sys/types.h>

#include "base/clock.h"
#include "policy/cause.h"

#define RESULTS_MAX 128
#define LEFTOVERS_MAX 8

/* In the order in which they are shown. */
typedef enum State {
    STATE_FAIL,
    STATE_WARN,
    STATE_OK,
    STATE_SKIP,
} State;

typedef struct Result {
    State state;
    Cause cause;
    char check[16];
    char message[400]; /* a sentence without its full stop; safe to show */
    char remedy[600];
} Result;

typedef enum RepairKind {
    REPAIR_NONE,
    REPAIR_START_MUNGE,
    REPAIR_RESTART_MUNGE,
    REPAIR_END_LEFTOVERS,
} RepairKind;

/* What would help. Checks only propose it. */
typedef struct Repair {
    RepairKind kind;
    char unit[256];
    usec_t key_changed; /* on the wall clock */
    size_t count;
    struct {
        pid_t pid;
        usec_t started;
    } leftovers[LEFTOVERS_MAX];
} Repair;

typedef struct Report {
    char node[256];
    const char *daemon; /* a constant */
    uint64_t situation; /* changes when something does that a failed start may have depended on */
    uint64_t command;   /* a hash of ExecStart= as the files have it; 0 unless that is the daemon */
    pid_t awaited;      /* a process whose end would change the verdict, or 0 */
    usec_t retry_at;    /* when a remembered answer expires, or 0 */
    bool worth_a_try;   /* for the watcher: a start may get past what fails here, and can harm no job */
    Repair repair;
    size_t count;
    Result results[RESULTS_MAX];
} Report;

const char *state_name(State state);

/* The first result in that state, or NULL. Checks run in the order of cause and effect. */
const Result *report_first(const Report *report, State state);

const Result *report_find(const Report *report, const char *check, State state);

/* The first failure, or else the first warning, or NULL. */
const Result *report_root_cause(const Report *report);

/* Steps through the results in the order in which they are shown. Starts from NULL and ends with it. */
const Result *report_next(const Report *report, const Result *previous);

/* Whether `report` has a finding of the same check and cause. */
bool report_has(const Report *report, const Result *finding);

/* "Message. Remedy [cause]", with "; since ..." after the message unless `since` is 0. */
const char *result_line(const Result *result, time_t since);

/* A result that comes from no check. */
Result result_make(const char *check, State state, Cause cause, const char *message, const char *remedy);
