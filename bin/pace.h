#pragma once

/* How often a waiter looks when nothing wakes it. */

#include "waiter.h"

/* Sets what the next pass may ask of the controller. */
void pace_order(Waiter *waiter);

usec_t pace_next_look(const Waiter *waiter);
