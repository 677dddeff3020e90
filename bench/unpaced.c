/* Preloaded into the watcher, this skips the pauses between its rounds: its clock jumps ahead instead. */

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BILLION 1000000000LL

static long long skipped;

int nanosleep(const struct timespec *span, struct timespec *left) {
    skipped += span->tv_sec * BILLION + span->tv_nsec;
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (syscall(SYS_clock_gettime, clock, time) < 0)
        return -1;
    if (clock == CLOCK_MONOTONIC) {
        long long nanoseconds = time->tv_nsec + skipped;

        time->tv_sec += nanoseconds / BILLION;
        time->tv_nsec = nanoseconds % BILLION;
    }
    return 0;
}
