/* Whether other nodes use this node's spool directory. The sockets of pmix have no node name in theirs. */

#include <linux/magic.h>
#include <sys/vfs.h>

#include "base/path.h"
#include "base/step.h"
#include "checks.h"

#define MARK ".slurmd-wait-ready"
#define NAME_SIZE 256

/* One file that each node overwrites with its name, and one of its own that tells since when it is here. */
static const char *own_mark(const Node *node) {
    return arena_printf("%s/" MARK ".%016jx", node->config->spool,
                        (uintmax_t)hash_text(0, node->config->node));
}

void spool_mark(const Node *node) {
    if (!(node->known & FACT_NAME) || !file_exists(node->config->spool))
        return;
    file_write_atomic(own_mark(node), "", 0);
    file_write_atomic(path_join(node->config->spool, MARK), node->config->node, strlen(node->config->node));
}

/* The node that started here after this one did, or NULL. An earlier one may just be where the image is from.
 */
static const char *later_node(const Node *node) {
    char *name = arena_alloc(NAME_SIZE);

    if (file_read_start(path_join(node->config->spool, MARK), name, NAME_SIZE - 1) <= 0)
        return NULL;
    return !streq(name, node->config->node) && file_exists(own_mark(node)) ? name : NULL;
}

static const char *network_file_system(const char *path) {
    static const struct {
        uint32_t magic;
        const char *name;
    } kinds[] = {
        {NFS_SUPER_MAGIC, "NFS"}, {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"}, {0x19830326, "BeeGFS"},
        {0x00c36400, "CephFS"},   {0xff534d42, "SMB"},    {0xfe534d42, "SMB"},  {0xaad7aaea, "PanFS"},
    };
    struct statfs status = {0};

    if (file_step_begin(path)) {
        if (statfs(path, &status) < 0)
            statfs(path_parent(path), &status);
        step_end();
    }
    for (size_t i = 0; i < ELEMENTSOF(kinds); i++)
        if ((uint32_t)status.f_type == kinds[i].magic)
            return kinds[i].name;
    return NULL;
}

void check_spool(Node *node) {
    const SlurmConfig *config = node->config;
    const char *other = later_node(node),
               *network = config->spool_per_node ? NULL : network_file_system(config->spool);
    const char *remedy =
        arena_printf("Put it on a local disk, or set in slurm.conf: SlurmdSpoolDir=%s/%%h", config->spool);

    if (other)
        FOUND(node, SPOOL_SHARED,
              arena_printf("Node %s has used the spool directory %s since this node started", other,
                           config->spool),
              remedy);
    else if (network)
        FOUND(node, SPOOL_SHARED,
              arena_printf(
                  "The spool directory %s is on %s, so other nodes share it unless each has its own export",
                  config->spool, network),
              remedy);
    else
        node_passed(node, "Nothing suggests that other nodes share the spool directory");
}
