#pragma once

/* What the gate, the later steps of a start and the watcher have in common. */

#include "waiter.h"

/* Keeps what later steps need of the report that lets a start go ahead. */
void start_note_report(Waiter *waiter);

/* Starts the unit that watches over `unit`, which only root can. */
void watcher_start(const char *unit);
