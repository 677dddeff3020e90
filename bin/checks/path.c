/* Path= */

#include "checks.h"

void gate_path(Node *node, const char *path) {
    int r = file_stat(path, &(struct stat){0});

    if (r == 0)
        node_passed(node, arena_printf("%s exists", path));
    else if (r == -EACCES && geteuid() != 0)
        node_skipped(node, arena_printf("Only root can look at %s", path));
    else
        GATE_CLOSED(node, PATH_MISSING,
                    r == -ENOENT ? arena_printf("%s does not exist", path)
                                 : arena_printf("%s cannot be reached: %s", path, file_strerror(r)));
}
