#pragma once

/* What the gate, the later steps of a start and the watcher have in common. */

#include "waiter.h"

/* Keeps what later steps need of the report that lets a start go ahead. */
void start_note_report(Waiter *waiter);

/* The unit that watches over `unit`. */
const char *watcher_unit(const char *unit);
