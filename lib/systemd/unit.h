#pragma once

/* A unit as systemd would load it from its files, without asking systemd: a generator cannot. */

#include "systemd/syntax.h"

/* The end of the name of each drop-in that our generator writes, and the usual name. */
#define DROP_IN_SUFFIX "slurmd-wait-ready.conf"
#define DROP_IN_NAME "zz-" DROP_IN_SUFFIX

typedef struct UnitPath {
    const char *root;    /* "" except in tests */
    Strings directories; /* those that exist, by falling rank */
    Strings aliases;     /* of any unit, where they have drop-ins */
} UnitPath;

typedef struct Unit {
    const char *name;         /* of the unit itself, where the name asked for is an alias */
    const char *alias;        /* the name asked for */
    const char *last_drop_in; /* file name, or NULL */
    bool vetoed;              /* the site has its own file in the place of our drop-in */
    Assignments assignments;  /* in the order of effect; without our own drop-in */
} Unit;

/* A generator must leave out what generators write: they run side by side. */
UnitPath unit_path(const char *root, bool with_generated);
bool unit_exists(const UnitPath *path, const char *name);

/* "a@.service" for "a@b.service", otherwise NULL. */
const char *unit_template(const char *name);

/* Returns -ENOENT if there is no such unit, -ERFKILL if it is masked, or why a file could not be read. */
int unit_load(const UnitPath *path, const char *name, Unit *unit);

/* The last assignment to `key`, or NULL if there is none or it resets the key. Where `choices` is given
 * (separated by spaces), other values are passed over, as systemd does. */
const Assignment *unit_last(const Unit *unit, const char *section, const char *key, const char *choices);
const char *unit_value(const Unit *unit, const char *section, const char *key);
bool unit_boolean(const Unit *unit, const char *section, const char *key, bool otherwise);

/* The assignments since the last reset to `key`. If that ends in "*": to all keys that start like it. */
Assignments unit_list(const Unit *unit, const char *section, const char *key);

/* The unit's own limit on each command of a start, or 0 if it leaves that to the manager. */
usec_t unit_start_timeout(const Unit *unit);

/* Replaces %i and its kind. Returns NULL for a specifier that we cannot resolve. */
const char *unit_expand_specifiers(const Unit *unit, const char *text);

/* The name of the unit that would mount `path`. */
const char *mount_unit_name(const char *path);
