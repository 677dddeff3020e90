#pragma once

#include "systemd/unit.h"

/* The mount point on the way to `path` that /etc/fstab or a mount unit provides for and that is not mounted;
 * or NULL. */
const char *pending_mount(const UnitPath *units, const char *path);
