#pragma once

#include <pwd.h>

/* Looks up a name, or else a number, as one step. `*entry` lasts until the next look-up.
 * Returns -ENOENT or -ETIMEDOUT. */
int user_lookup(const char *name, const struct passwd **entry);
