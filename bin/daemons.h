#pragma once

/* The Slurm processes of this host, and whose they are. Users can name a process slurmd, or run the real one,
 * so a name alone proves nothing. */

#include "base/listeners.h"
#include "base/scan.h"
#include "slurm/options.h"
#include "systemd/manager.h"

typedef enum Kin {
    KIN_OWN,      /* of the unit's current start */
    KIN_LEFTOVER, /* of an earlier start of the unit */
    KIN_STRANGER,
} Kin;

typedef struct Running {
    Process process;
    Kin kin;
    const char *unit; /* that it runs in, or NULL */
    Strings argv;
    Options options;
} Running;

typedef struct Census {
    Running *items; /* no forks of a daemon, nothing that only prints, nothing in a container */
    size_t count;
    bool has_jobs;
} Census;

typedef struct CensusQuery {
    const char *unit;
    Daemon daemon;
    Release release;
    const char *user; /* the unit's User=, or NULL */
    bool starting;    /* we are the gate: no daemon of this start can exist yet */
} CensusQuery;

Census census_take(const CensusQuery *query);

/* The daemon of the current start, or NULL. Of two in a hand-over, the older. */
const Running *census_own(const Census *census);

/* The port that `process` listens on, or NULL. In a reconfigure it hands that to a new process of its unit,
 * which then takes its place in `*process`. A zeroed one stands for any of root's. */
const Listener *daemon_listener(Listeners listeners, const char *unit, Daemon daemon, Process *process);

bool process_is_daemon(const Process *process, Daemon daemon);

/* The unit that a process runs in, or NULL. */
const char *process_unit(pid_t pid);

/* Whether the process came into being after the unit's current start began. */
bool process_is_of_start(const Process *process, const UnitState *state);

/* When it started, by the wall clock as that stands now. */
time_t process_start_time(const Process *process);
