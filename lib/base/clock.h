#pragma once

#include <time.h>

#include "base/macro.h"

typedef int64_t usec_t;

#define MSEC ((usec_t)1000)
#define SEC (1000 * MSEC)
#define MINUTE (60 * SEC)
#define FOREVER (INT64_MAX / 4) /* leaves room for sums */

usec_t clock_read(clockid_t clock);
usec_t timespec_usec(struct timespec time);

/* The clock of all deadlines. It is not stepped, and is the one that systemd's timestamps use. */
static inline usec_t now(void) {
    return clock_read(CLOCK_MONOTONIC);
}

/* A timeout for poll() that ends no earlier than `deadline`. */
int msec_until(usec_t deadline);
void sleep_until(usec_t deadline);

/* A random span from `low` to `high`, different on nodes that boot in the same instant. */
usec_t jitter(usec_t low, usec_t high);

/* A wall-clock time as local "2027-01-31 23:59:59". */
const char *time_format(time_t time);
