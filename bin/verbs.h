#pragma once

#include "base/arena.h"
#include "policy/settings.h"
#include "print.h"

#define EXIT_NOT_READY 1
#define EXIT_USAGE 2

typedef struct Arguments {
    const char *unit;
    usec_t timeout; /* negative for that of the settings */
    usec_t watch;   /* the interval, or 0 */
    Format format;
    Treatment treatments[CAUSE_COUNT];
    bool registered;
    bool pid_file;
    char **operands;
} Arguments;

/* Each returns the exit status. */
int verb_wait(const Arguments *arguments);
int verb_check(const Arguments *arguments);
int verb_explain(const Arguments *arguments);
int verb_validate(const Arguments *arguments);

/* Those of the drop-in, in the order in which systemd runs them, and that of the watcher's unit. */
int verb_condition(const Arguments *arguments);
int verb_gate(const Arguments *arguments);
int verb_exec(const Arguments *arguments);
int verb_ready(const Arguments *arguments);
int verb_confirm(const Arguments *arguments);
int verb_stopped(const Arguments *arguments);
int verb_watch(const Arguments *arguments);

/* However short the time that is allowed, one pass gets this long: until it ends, nothing is proven. */
#define FIRST_LOOK (12 * SEC)

/* Prints the errors in the settings, and returns whether there are any. */
bool settings_complain(Strings errors);
