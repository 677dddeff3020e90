#pragma once

/* The environment and arguments that systemd gives a service. They are data to us: never our own. */

#include "systemd/unit.h"

#define ENVIRONMENT_ENTRY_MAX (128 * KIB) /* from which Linux refuses to run a program */
#define ENVIRONMENT_RULES_MAX 256         /* EnvironmentFile= lines and UnsetEnvironment= words */

/* This process's own, which in a command of a unit is what systemd made. */
Strings environment_own(void);

/* The value that the last NAME=VALUE entry gives `name`, or NULL. */
const char *environment_get(Strings environment, const char *name);

/* Appends the entries of an EnvironmentFile=. Before systemd 254, a backslash continues a comment. */
void environment_parse(const char *text, size_t size, bool comments_continue, Strings *environment);

/* Appends what the unit sets. On failure, `*culprit` names the file or setting that could not be read.
 * `systemd_version` is called only for a file whose meaning depends on it. Returns -EFBIG past the limits
 * above, or if all files together are over SYNTAX_FILE_MAX. */
int environment_of_unit(const Unit *unit, int (*systemd_version)(void), Strings *environment,
                        const char **culprit);

/* Replaces $NAME and ${NAME} in the words of a command line. */
Strings environment_expand(Strings environment, Strings words);
