/* ExecStartPre=: holds the start until the daemon can work, or fails it when the time is up. */

#include <signal.h>
#include <syslog.h>

#include "announce.h"
#include "repair.h"
#include "start.h"
#include "verbs.h"

/* How long the watcher's word counts, which spares the controller a second fetch. */
#define CLEARANCE_LASTS (2 * SEC)
#define TIMEOUT_MARGIN (10 * SEC)

/* A defect of ours must not keep a node down. */
static void on_crash(int number) {
    static const char message[] = "slurmd-wait-ready: a check crashed, and holds nothing\n";

    /* In a worker this only ends the worker, which its parent takes for the crash that it is. */
    ssize_t unused __attribute__((unused)) = write(STDERR_FILENO, message, sizeof(message) - 1);
    _exit(0);
}

static void hold_begin(Waiter *waiter, usec_t deadline, bool was_enabled) {
    announce_deadline(deadline + TIMEOUT_MARGIN);

    /* A start by Restart= is nobody's wish, and must not hide that the unit has been disabled. */
    waiter->memory->was_enabled = manager_unit_enablement(waiter->order.unit) == UNIT_ENABLED ||
                                  (was_enabled && waiter->state.restarts > 0);
    memory_save(waiter->order.unit, waiter->memory, PHASE_HELD);
}

/* Returns whether the start may go ahead. */
static bool gate_wait(Waiter *waiter) {
    const char *unit = waiter->order.unit;
    usec_t deadline = waiter->began + waiter->order.settings.timeout;
    usec_t first_deadline = MAX(deadline, now() + FIRST_LOOK);
    bool was_enabled = waiter->memory->was_enabled;

    waiter->memory->was_enabled = false;
    announce_deadline(now() + FIRST_LOOK + TIMEOUT_MARGIN);
    if (!waiter_look(waiter, first_deadline) ||
        (waiter->failure && !waiter->order.state && !waiter_heed_manager(waiter, first_deadline))) {
        Result result =
            result_make("checks", STATE_WARN, CAUSE_UNVERIFIED, "The checks did not finish in time", NULL);

        announce_result(unit, LOG_WARNING, "Warning", &result);
        return true;
    }

    for (bool holding = false;;) {
        announce_changes(waiter);
        if (waiter->failure)
            announce_status(0, status_waiting(waiter));
        usec_t due = repair_advance(waiter);
        if (!waiter->failure && due == FOREVER)
            return true;
        if (!holding)
            hold_begin(waiter, deadline, was_enabled);
        holding = true;
        waiter_pause(waiter, MIN(due, deadline));
        if (!waiter_look(waiter, deadline))
            return !waiter->failure;
    }
}

int verb_gate(const Arguments *arguments) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    Waiter waiter;

    /* Any other status would leave a unit failed that was stopped while it waited. */
    waiter_exit_on_signal(0);
    for (size_t i = 0; i < ELEMENTSOF(crashes); i++)
        signal(crashes[i], on_crash);

    waiter_init(&waiter, arguments->unit, PURPOSE_START, CALLER_GATE);
    if (waiter.order.settings.mode == MODE_OFF)
        return 0;

    Memory *memory = waiter.memory;
    bool cleared = memory->phase == PHASE_CLEARED && now() < memory->phase_began + CLEARANCE_LASTS;
    memory_claim(memory);
    memory->held_for = CAUSE_NONE;
    if (!cleared) {
        contact_forget(&memory->contact);
        /* After the watcher, see the situation as it does, and keep what it has learnt of how slow things
         * are. */
        if (memory->phase == PHASE_CLEARED || memory->phase == PHASE_RETRIED)
            waiter_ask_state(&waiter);
        else
            memset(memory->patience, 0, sizeof(memory->patience));
        if (!gate_wait(&waiter)) {
            announce_result(arguments->unit, LOG_ERR, "Failing this start; it is made again when this clears",
                            waiter.failure);
            memory->held_for = waiter.failure->cause;
            memory_save(arguments->unit, memory, PHASE_HELD);
            watcher_start(arguments->unit); /* before systemd 254, OnFailure= waits for Restart= to give up */
            return EXIT_NOT_READY;
        }
        start_note_report(&waiter);
    }
    announce_status(0, "Starting.");
    memory_save(arguments->unit, memory, PHASE_PASSED);
    return 0;
}
