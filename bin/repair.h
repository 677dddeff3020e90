#pragma once

/* The only three things that we ever change. */

#include "waiter.h"

/* Carries out the repair that the latest report proposes, if it is due. Returns when to look again, or
 * FOREVER if no repair is under way. */
usec_t repair_advance(Waiter *waiter);
