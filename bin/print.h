#pragma once

/* A report on standard output. */

#include "report.h"

typedef enum Format {
    FORMAT_TEXT,
    FORMAT_QUIET,
    FORMAT_JSON,
    FORMAT_PROMETHEUS,
} Format;

void print_report(const Report *report, const char *unit, Format format);
void print_json(const Report *report, const char *unit);
void print_prometheus(const Report *report, const char *unit);

/* For `check --watch`: a line with the time for each finding that came or went. */
void print_changes(const Report *before, const Report *report);

/* The columns of the terminal at `fd`, or 0 if it is none. */
int terminal_width(int fd);
