#include "tracker.h"

#include <limits.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/listeners.h"
#include "base/text.h"

/* Until then the main process is probably on its way to becoming the daemon. */
#define LAUNCH_TIME (100 * MSEC)

/* With munge and its own configuration, sackd opens no socket at all. */
#define SACKD_TIME (2 * SEC)

void tracker_init(Tracker *tracker, const char *unit) {
    UnitPath path = unit_path("", true);
    long main_pid = text_to_number(getenv("MAINPID"), INT_MAX);

    *tracker = (Tracker){.began = now(), .main_pid = (pid_t)MAX(main_pid, 0)};
    unit_load(&path, unit, &tracker->unit);
    tracker->service = service_from_unit(&tracker->unit);
}

static bool daemon_find(const Tracker *tracker, const Process *main_process, Process *daemon) {
    if (main_process && process_is_daemon(main_process, tracker->service.daemon)) {
        *daemon = *main_process;
        return true;
    }
    if (main_process && now() < tracker->began + LAUNCH_TIME)
        return false;

    Census census = census_take(&(CensusQuery){tracker->unit.name, tracker->service.daemon,
                                               .user = unit_value(&tracker->unit, "Service", "User")});
    const Running *own = census_own(&census);
    if (own)
        *daemon = own->process;
    return own;
}

/* Whether anything of this start is left, whatever its name. */
static bool start_has_processes(const Tracker *tracker) {
    UnitState state;

    if (manager_unit_state(tracker->unit.name, &state) < 0)
        return true;

    Processes all = processes_find("");
    LIST_FOREACH(process, all)
        if (process->uid == getuid() && process_is_of_start(process, &state) &&
            streq(process_unit(process->pid), tracker->unit.name))
            return true;
    return false;
}

static bool is_listening(const Tracker *tracker, const Process *daemon) {
    Listeners listeners;

    /* What we cannot see must not fail a start. */
    if (!daemon->executable || listeners_read(&listeners) < 0 || listeners_find(listeners, daemon->pid))
        return true;
    return tracker->service.daemon == DAEMON_SACKD &&
           (service_notifies(&tracker->service) || now() >= tracker->began + SACKD_TIME);
}

static void adopt(Tracker *tracker, const Process *daemon, bool listening) {
    const char *restart = unit_value(&tracker->unit, "Service", "Restart");

    /* systemd gets no exit status from the child of a wrapper that stays, and Restart= goes by that. */
    bool suitable = daemon->parent == 1 || (listening && (!restart || streq(restart, "no")));
    if (tracker->adopts && suitable && daemon->pid != tracker->main_pid &&
        !service_shelters_jobs(&tracker->service, &tracker->unit)) {
        sd_notifyf(0, "MAINPID=%d", daemon->pid);
        tracker->main_pid = daemon->pid;
    }
}

Sighting tracker_look(Tracker *tracker) {
    Process main_process, daemon;
    bool main_lives = tracker->main_pid && process_read(tracker->main_pid, &main_process) == 0;
    bool known =
        tracker->pid && process_read(tracker->pid, &daemon) == 0 && daemon.started == tracker->started;

    if (!known && !daemon_find(tracker, main_lives ? &main_process : NULL, &daemon)) {
        bool seen = tracker->pid;

        if (main_lives || (!seen && !tracker->service.direct &&
                           unit_boolean(&tracker->unit, "Service", "RemainAfterExit", false)))
            return SIGHTING_NONE;
        return start_has_processes(tracker) && !(tracker->service.direct && tracker->misses++ > 2)
                   ? SIGHTING_NONE
                   : SIGHTING_DEAD;
    }

    bool listening = is_listening(tracker, &daemon);
    tracker->pid = daemon.pid;
    tracker->started = daemon.started;
    tracker->misses = 0;
    adopt(tracker, &daemon, listening);
    return listening ? SIGHTING_LISTENING : SIGHTING_STARTING;
}
