#include "repair.h"

#include <signal.h>
#include <stdlib.h>
#include <syslog.h>

#include "announce.h"

/* Whoever has just replaced the key is usually about to restart munge, or has not finished writing. */
#define KEY_SETTLES (1 * SEC)
#define MUNGE_RESTARTS_IN (2 * SEC)
#define LEFTOVER_GRACE (5 * SEC)

static usec_t munge_repair(Waiter *waiter, const Repair *repair) {
    static usec_t refused_until;
    const char *unit = waiter->order.unit;
    usec_t age = clock_read(CLOCK_REALTIME) - repair->key_changed;
    bool restart = repair->kind == REPAIR_RESTART_MUNGE;
    UnitState state;

    if (now() < refused_until)
        return FOREVER;
    if (age >= 0 && age < KEY_SETTLES)
        return now() + KEY_SETTLES - age;

    /* Noted first: where the unit requires munge, the restart ends this process too. */
    waiter->memory->repaired_key = repair->key_changed;
    memory_save(unit, waiter->memory, waiter->memory->phase);
    announce_event(unit, LOG_NOTICE,
                   arena_printf(restart
                                    ? "Restarting %s: it still holds the key from before the file changed."
                                    : "Starting %s again: its key has changed since it failed.",
                                repair->unit));

    manager_reset_failed(repair->unit);

    int r = restart ? manager_try_restart(repair->unit) : manager_start(repair->unit);
    if (r < 0) {
        announce_event(unit, LOG_WARNING,
                       arena_printf("systemd has not taken the request: %s", strerror(-r)));
        waiter->memory->repaired_key = 0;
        refused_until = now() + waiter->order.calm;
        return FOREVER;
    }
    for (usec_t end = now() + MUNGE_RESTARTS_IN;
         now() < end && manager_unit_state(repair->unit, &state) == 0 && state.has_job;)
        sleep_until(now() + 10 * MSEC);
    return now();
}

static usec_t leftovers_end(const char *unit, const Repair *repair) {
    static struct {
        pid_t pid;
        usec_t time;
        int signal;
    } last;

    if (last.pid != repair->leftovers[0].pid || now() > last.time + 10 * LEFTOVER_GRACE)
        last.signal = 0;

    int signal = !last.signal ? SIGTERM : now() >= last.time + LEFTOVER_GRACE ? SIGKILL : last.signal;
    if (signal == last.signal)
        return signal == SIGTERM ? last.time + LEFTOVER_GRACE : FOREVER;

    for (size_t i = 0; i < repair->count; i++) {
        pid_t pid = repair->leftovers[i].pid;

        if (process_signal(pid, repair->leftovers[i].started, signal) < 0)
            continue;
        process_signal(pid, repair->leftovers[i].started, SIGCONT);
        announce_event(unit, LOG_NOTICE,
                       arena_printf("Sent %s to slurmd (PID %d), which is left over from an earlier start.",
                                    signal == SIGTERM ? "SIGTERM" : "SIGKILL", pid));
    }
    last.pid = repair->leftovers[0].pid;
    last.time = now();
    last.signal = signal;
    return now() + 50 * MSEC;
}

usec_t repair_advance(Waiter *waiter) {
    const Repair *repair = &waiter->report->repair;

    if (repair->kind == REPAIR_NONE)
        return FOREVER;
    return repair->kind == REPAIR_END_LEFTOVERS ? leftovers_end(waiter->order.unit, repair)
                                                : munge_repair(waiter, repair);
}
