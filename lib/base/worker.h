#pragma once

/* Runs a function in a child process, so that it can hang or crash without harm. The child fills in a result
 * that both processes share: whatever it wrote before it was cut off is still there. */

#include <sys/types.h>

#include "base/clock.h"

typedef void WorkerFunction(void *result, const void *argument);

typedef struct Worker {
    pid_t pid; /* after worker_stop(): 0, or a child that the kernel will not let die yet */
    int fd;    /* readable once the child has ended */
    struct WorkerPage *page;
    size_t size;
    void *result;
} Worker;

#define WORKER_RUNNING 1

/* Starts `function` with a zeroed result of `size` bytes and `allowance` to finish. */
int worker_start(Worker *worker, WorkerFunction *function, const void *argument, size_t size,
                 usec_t allowance);

/* Returns WORKER_RUNNING, 0 if the function returned, -ETIMEDOUT, or -ECHILD if it crashed. Never blocks. */
int worker_status(const Worker *worker);

/* When to ask for the status again, if `fd` has not become readable by then. */
usec_t worker_next_look(const Worker *worker);

/* Ends the child if need be, copies its result to `result` unless that is NULL, and frees the worker. */
void worker_stop(Worker *worker, void *result);

/* Waits for one of `count` workers to stop running and returns its index. Stopped workers are passed over. */
size_t worker_wait_any(const Worker *workers, size_t count);

/* Start, wait and stop in one. Returns as worker_status() does. */
int worker_run(WorkerFunction *function, const void *argument, void *result, size_t size, usec_t allowance);

/* Waits for the last stopped worker to be gone. Call it before exiting or sleeping long. */
void workers_reap(void);

/* In a worker: sets the deadline to `allowance` from now. Elsewhere it does nothing. */
void worker_allow(usec_t allowance);

/* In a worker: closes the descriptors inherited from the parent. */
void worker_close_inherited(void);

/* Gives up root for good, or ends the process. */
void privileges_drop(void);
