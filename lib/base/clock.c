#include "base/clock.h"

#include <limits.h>
#include <sys/auxv.h>

#include "base/arena.h"
#include "base/text.h"

usec_t timespec_usec(struct timespec time) {
    return time.tv_sec * SEC + time.tv_nsec / 1000;
}

usec_t clock_read(clockid_t clock) {
    struct timespec time;

    clock_gettime(clock, &time);
    return timespec_usec(time);
}

int msec_until(usec_t deadline) {
    usec_t left = (deadline - now() + MSEC - 1) / MSEC;

    return (int)MIN(MAX(left, 0), INT_MAX);
}

void sleep_until(usec_t deadline) {
    for (usec_t left; (left = deadline - now()) > 0;)
        nanosleep(&(struct timespec){.tv_sec = left / SEC, .tv_nsec = left % SEC * 1000}, NULL);
}

usec_t jitter(usec_t low, usec_t high) {
    /* The bytes that the kernel gives each program: unlike getrandom(), they are there early in boot. */
    const void *seed = (const void *)getauxval(AT_RANDOM); // NOLINT(performance-no-int-to-ptr)
    usec_t time = now();

    return low + (usec_t)(hash_bytes(HASH_VALUE(0, time), seed, 16) % (uint64_t)(high - low + 1));
}

const char *time_format(time_t time) {
    char text[64];
    struct tm parts;

    if (!localtime_r(&time, &parts) || !strftime(text, sizeof(text), "%F %T", &parts))
        return "an unknown time";
    return arena_strdup(text);
}
