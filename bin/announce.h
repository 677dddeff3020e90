#pragma once

/* The unit's status line and its journal. */

#include "waiter.h"

/* Sets the status of the unit that `pid` is the main process of; 0 for our own. */
void announce_status(pid_t pid, const char *text);

/* "Waiting: ..." for the waiter's failure. */
const char *status_waiting(const Waiter *waiter);

/* The status of a daemon that runs: what is wrong now, else what was at its start, else that all is well. */
const char *status_running(const Waiter *waiter);

void announce_event(const char *unit, int priority, const char *message);
void announce_result(const char *unit, int priority, const char *lead, const Result *result);

/* Logs the findings that the latest pass has and the one before it had not. */
void announce_changes(const Waiter *waiter);

/* Asks systemd to let the current command of the start run until then. */
void announce_deadline(usec_t deadline);
