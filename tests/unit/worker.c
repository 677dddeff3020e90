#include "base/worker.h"

#include <signal.h>

#include "base/hung.h"
#include "test.h"

#define AMPLE MINUTE

typedef struct Trace {
    StepLog log;
    bool began, skipped_the_hang, took_the_next;
} Trace;

static void returns(void *result, const void *argument) {
    *(int *)result += *(const int *)argument;
}

static void dies(void *result, const void *argument) {
    *(int *)result = 1;
    raise(SIGKILL);
}

/* Shortens its own deadline only once it has written, so that a slow machine changes nothing. */
static void hangs(void *result, const void *argument) {
    *(int *)result = 1;
    worker_allow(0);
    pause();
}

static void takes_steps(void *result, const void *argument) {
    Trace *trace = result;

    steps_attach(&trace->log, argument);
    steps_set_patience(0);
    trace->began = true;
    if (step_begin("dead mount"))
        pause();
    trace->skipped_the_hang = true;
    steps_set_patience(AMPLE);
    trace->took_the_next = step_begin("another file");
    step_end();
}

static void drops_privileges(void *result, const void *argument) {
    privileges_drop();
    *(bool *)result = geteuid() != 0 && setuid(0) < 0;
}

static void the_result_comes_back(void **state) {
    int result = -1;

    assert_int_equal(worker_run(returns, &(int){7}, &result, sizeof(result), AMPLE), 0);
    assert_int_equal(result, 7);
}

static void a_crash_keeps_what_was_written(void **state) {
    int result = 0;

    assert_int_equal(worker_run(dies, NULL, &result, sizeof(result), AMPLE), -ECHILD);
    assert_int_equal(result, 1);
}

static void a_hung_worker_delays_no_other(void **state) {
    Worker workers[2];
    int result = 0;

    assert_int_equal(worker_start(&workers[0], returns, &result, sizeof(result), AMPLE), 0);
    assert_int_equal(worker_start(&workers[1], hangs, NULL, sizeof(result), AMPLE), 0);
    for (int ended = 0; ended < 2; ended++) {
        size_t index = worker_wait_any(workers, 2);

        assert_true(index < 2);
        assert_int_equal(worker_status(&workers[index]), index ? -ETIMEDOUT : 0);
        worker_stop(&workers[index], &result);
        assert_int_equal(result, index);
    }
    assert_int_equal(worker_wait_any(workers, 2), 2);
}

static void a_hung_step_is_refused_the_next_time(void **state) {
    HungSteps hung = {0};
    Trace trace;

    assert_int_equal(worker_run(takes_steps, &hung, &trace, sizeof(trace), AMPLE), -ETIMEDOUT);
    assert_true(trace.began && !trace.skipped_the_hang);
    assert_true(hung_steps_add(&hung, &trace.log.current, 0));

    assert_int_equal(worker_run(takes_steps, &hung, &trace, sizeof(trace), AMPLE), 0);
    assert_true(trace.skipped_the_hang && trace.took_the_next && trace.log.overran);
    assert_false(hung_steps_add(&hung, &trace.log.current, 0));

    hung_steps_forgive(&hung);
    assert_int_equal(hung.count, 0);
}

static void root_is_given_up_for_good(void **state) {
    bool dropped = false;

    if (geteuid() != 0)
        skip();
    assert_int_equal(worker_run(drops_privileges, NULL, &dropped, sizeof(dropped), AMPLE), 0);
    assert_true(dropped);
}

TESTS(TEST(the_result_comes_back), TEST(a_crash_keeps_what_was_written), TEST(a_hung_worker_delays_no_other),
      TEST(a_hung_step_is_refused_the_next_time), TEST(root_is_given_up_for_good))
