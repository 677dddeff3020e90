#pragma once

#include "slurm/conf-syntax.h"

/* The host lists of device files that gres.conf gives `node`. None if the file is absent or unreadable. */
Strings gres_devices(ConfReader *reader, const char *node);
