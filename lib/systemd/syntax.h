#pragma once

/* The syntax of unit files (systemd.syntax(7)), which our settings share. */

#include "base/clock.h"
#include "base/file.h"

#define SYNTAX_FILE_MAX (1 * MIB)

typedef struct Assignment {
    const char *section; /* NULL before the first one */
    const char *key;     /* NULL for a line that is no assignment; `value` then says what is wrong */
    const char *value;
    const char *file;
    unsigned line; /* where it starts */
} Assignment;

typedef struct Assignments {
    Assignment *items;
    size_t count;
} Assignments;

/* Appends the lines of `text`. Returns -EBADMSG if systemd would give up on the file at some line. */
int syntax_parse(const char *text, size_t size, const char *file, Assignments *assignments);

typedef enum Escapes {
    ESCAPES_C,     /* as in ExecStart= and Environment= */
    ESCAPES_PLAIN, /* as in the value of a $VARIABLE: a backslash keeps the next character, and no error
                      counts */
} Escapes;

/* Splits at whitespace and removes quotes. Returns -EINVAL for an open quote, with the words before it. */
int syntax_split(const char *text, Escapes escapes, Strings *words);

/* 1, 0 or -EINVAL. */
int syntax_boolean(const char *text);

/* A span such as "90", "1min 30s" or "infinity"; or -EINVAL. */
usec_t syntax_timespan(const char *text);
