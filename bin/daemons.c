#include "daemons.h"

#include <stdlib.h>
#include <systemd/sd-login.h>

#include "base/path.h"
#include "base/text.h"
#include "base/user.h"
#include "systemd/environment.h"

#define ANCESTORS_MAX 64
#define CENSUS_TRIES 3

/* Sites keep the real binary beside a wrapper under names like slurmd.real. */
static bool is_named(const Process *process, const char *name) {
    const char *rest = text_after(process->executable ? path_name(process->executable) : process->name, name);

    return rest && strchr(".-_", *rest) && !text_after(rest, "-wait-");
}

bool process_is_daemon(const Process *process, Daemon daemon) {
    return is_named(process, daemon_name(daemon));
}

/* For a process that we may blame or end, which rules out the likes of slurmd-exporter. */
static bool is_surely_daemon(const Process *process, Daemon daemon) {
    const char *name = process->executable ? path_name(process->executable) : process->name;

    return daemon_from_path(name) == daemon || streq(text_after(name, daemon_name(daemon)), ".real");
}

const char *process_unit(pid_t pid) {
    char *unit = NULL;
    const char *copy = sd_pid_get_unit(pid, &unit) >= 0 ? arena_strdup(unit) : NULL;

    free(unit);
    return copy;
}

bool process_is_of_start(const Process *process, const UnitState *state) {
    usec_t suspended = clock_read(CLOCK_BOOTTIME) - now(), tick = SEC / sysconf(_SC_CLK_TCK);

    return process->pid == state->main_pid ||
           (unit_state_is_live(state) && process->started + tick >= state->start_began + suspended);
}

time_t process_start_time(const Process *process) {
    return (clock_read(CLOCK_REALTIME) - clock_read(CLOCK_BOOTTIME) + process->started - MSEC) / SEC;
}

static uid_t user_id(const char *user) {
    const struct passwd *entry;

    return user && user_lookup(user, &entry) == 0 ? entry->pw_uid : 0;
}

/* cgroup/v2 nodes keep an idle "slurmstepd infinity". */
static bool is_job_step(const Process *process) {
    if (process->uid != 0 || !is_named(process, "slurmstepd"))
        return false;
    return !strstr(strings_join(process_arguments(process->pid), " "), "infinity");
}

/* Without cgroups, jobs run in slurmd's unit, and one of root's may run anything. */
static bool is_in_job(const Process *process) {
    Process ancestor = *process;

    for (int i = 0; i < ANCESTORS_MAX && ancestor.parent > 1 && process_read(ancestor.parent, &ancestor) == 0;
         i++)
        if (is_named(&ancestor, "slurmstepd"))
            return true;
    return false;
}

static bool is_fork(const Process *process, Processes all, Daemon daemon) {
    LIST_FOREACH(other, all)
        if (other->pid == process->parent && process_is_daemon(other, daemon))
            return true;
    return false;
}

/* A shortcut past a question to systemd, which takes as long as all checks. It keeps this link for journald,
 * from the start of a unit until that is inactive or failed. */
static bool has_current_invocation(const Process *process, const char *unit) {
    const char *link = path_follow(arena_printf("/run/systemd/units/invocation:%s", unit));

    return link &&
           streq(environment_get(process_environment(process->pid), "INVOCATION_ID"), path_name(link));
}

/* `state` is fetched when it is first needed: after the scan, so that no process is newer than what it says.
 */
static Kin kin_judge(const CensusQuery *query, const Running *running, UnitState *state) {
    if (!streq(running->unit, query->unit) || is_in_job(&running->process))
        return KIN_STRANGER;
    if (query->starting)
        return KIN_LEFTOVER;
    if (has_current_invocation(&running->process, query->unit))
        return KIN_OWN;
    if (!*state->active && manager_unit_state(query->unit, state) < 0)
        return KIN_OWN; /* never end a process on a guess */
    return process_is_of_start(&running->process, state) ? KIN_OWN : KIN_LEFTOVER;
}

/* Returns false if a daemon ended meanwhile. That one is left out, and so may its successor be. */
static bool census_try(const CensusQuery *query, Census *census) {
    Processes all = processes_find(query->daemon == DAEMON_SLURMD ? "slurm" : daemon_name(query->daemon));
    UnitState state = {0};
    bool steady = true;

    *census = (Census){0};
    LIST_FOREACH(process, all) {
        census->has_jobs =
            census->has_jobs || (is_job_step(process) && process_shares_namespaces(process->pid));
        if (!process_is_daemon(process, query->daemon) || is_fork(process, all, query->daemon) ||
            (process->uid != 0 && process->uid != user_id(query->user)))
            continue;

        Running running = {*process, .unit = process_unit(process->pid),
                           .argv = process_arguments(process->pid)};
        running.options = options_parse(query->daemon, query->release, running.argv);
        running.kin = kin_judge(query, &running, &state);
        bool counts = !running.options.no_daemon &&
                      (running.kin == KIN_OWN || is_surely_daemon(process, query->daemon)) &&
                      (running.kin != KIN_STRANGER || process_shares_namespaces(process->pid));

        /* Asked last: a process that has ended is in no unit and has no options, like a stranger. */
        if (!process_is_alive(process->pid, process->started))
            steady = false;
        else if (counts)
            LIST_APPEND(*census, running);
    }
    return steady;
}

Census census_take(const CensusQuery *query) {
    Census census;

    for (int tries = 1; !census_try(query, &census) && tries < CENSUS_TRIES; tries++)
        continue;
    return census;
}

const Listener *daemon_listener(Listeners listeners, const char *unit, Daemon daemon, Process *process) {
    const Listener *listener = listeners_find(listeners, process->pid);

    if (listener)
        return listener;

    Processes all = processes_find(daemon_name(daemon));
    LIST_FOREACH(other, all)
        if (other->uid == process->uid && other->started >= process->started &&
            is_surely_daemon(other, daemon) && streq(process_unit(other->pid), unit) && !is_in_job(other) &&
            (listener = listeners_find(listeners, other->pid))) {
            *process = *other;
            break;
        }
    return listener;
}

const Running *census_own(const Census *census) {
    const Running *own = NULL;

    LIST_FOREACH(running, *census)
        if (running->kin == KIN_OWN && (!own || running->process.started < own->process.started))
            own = running;
    return own;
}
