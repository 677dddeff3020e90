#include "pending-mount.h"

#include "base/mounts.h"
#include "base/path.h"
#include "base/step.h"
#include "base/text.h"

const char *pending_mount(const UnitPath *units, const char *path) {
    Mounts planned = mounts_in_fstab(), current = mounts_current();
    const char *pending = NULL;

    if (*path != '/' || !file_step_begin(path))
        return NULL;
    path = path_resolve(path);
    step_end();

    for (; !streq(path, "/") && !mounts_find(current, path); path = path_parent(path))
        if (mounts_find(planned, path) || unit_exists(units, mount_unit_name(path)))
            pending = path;
    return pending;
}
