#include "checks.h"
#include "slurm/hostlist.h"

#define DEVICES_MAX 1024

void check_devices(Node *node) {
    int64_t count = hostlist_count(node->config->devices);

    if (count <= 0) {
        node_skipped(node, "gres.conf names no device files for this node");
        return;
    }
    count = MIN(count, DEVICES_MAX);
    for (int64_t i = 0; i < count; i++) {
        const char *path = hostlist_nth(node->config->devices, i);
        int r = file_stat(path, &(struct stat){0});

        if (r < 0 && r != -EACCES && *path == '/') {
            path_failure(node, path, r,
                         (Finding){CAUSE_DEVICE_MISSING, arena_printf("%s, from gres.conf,", path)});
            return;
        }
    }
    node_passed(node, arena_printf("The %d device files from gres.conf exist", (int)count));
}
