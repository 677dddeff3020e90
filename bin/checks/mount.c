/* Mount=: mounted at that very place, and answering. */

#include <sys/vfs.h>

#include "base/mounts.h"
#include "base/path.h"
#include "base/step.h"
#include "checks.h"

void gate_mount(Node *node, const char *path) {
    const char *real = path;
    int r = -ETIMEDOUT;

    /* stat() may be answered from a cache; statfs() goes to the server, and triggers an automount. */
    if (file_step_begin(path)) {
        r = statfs(path, &(struct statfs){0}) < 0 ? -errno : 0;
        real = r == 0 ? path_resolve(path) : path;
        step_end();
    }

    const Mount *mount = mounts_find(mounts_current(), real);
    if (r == -EACCES)
        node_skipped(node, arena_printf("This user may not look at %s", path));
    else if (r == 0 && mount)
        node_passed(node, arena_printf("%s is mounted (%s)", path, mount->type));
    else if (r == 0 || r == -ENOENT)
        GATE_CLOSED(node, MOUNT_MISSING, arena_printf("%s is not mounted", path),
                    arena_printf("Run: mount %s", text_shell_quote(path)));
    else
        GATE_CLOSED(node, MOUNT_MISSING, arena_printf("%s cannot be reached: %s", path, file_strerror(r)));
}
