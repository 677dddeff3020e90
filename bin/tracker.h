#pragma once

/* Follows the daemon of this start from its launch until it listens, and tells systemd if that is another
 * process than the one that it started. */

#include "daemons.h"
#include "slurm/service.h"

typedef enum Sighting {
    SIGHTING_NONE, /* not yet; or never, if a wrapper runs it out of our sight */
    SIGHTING_STARTING,
    SIGHTING_LISTENING,
    SIGHTING_DEAD,
} Sighting;

typedef struct Tracker {
    Unit unit;
    Service service;
    bool adopts;
    usec_t began;
    pid_t main_pid; /* as far as systemd knows */
    pid_t pid;      /* of the daemon, or 0 */
    usec_t started;
    unsigned misses; /* looks in a row that found neither it nor the main process */
} Tracker;

void tracker_init(Tracker *tracker, const char *unit);
Sighting tracker_look(Tracker *tracker);
