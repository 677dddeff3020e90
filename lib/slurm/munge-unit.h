#pragma once

#include "systemd/unit.h"

/* The unit that runs this host's munged. */
const char *munge_unit_name(const UnitPath *path);
