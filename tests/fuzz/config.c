/* slurm.conf, gres.conf and the files "a" and "b", separated by form feeds. They count as fetched, so no
 * Include reaches the disk; and the node is named, so the resolver is not asked. */

#include "slurm/config.h"
#include "base/text.h"
#include "fuzz.h"
#include "slurm/hostlist.h"

void fuzz_one(const char *data, size_t size) {
    static const char *const names[] = {"slurm.conf", "gres.conf", "a", "b"};
    Options options = {.node_name = "n1", .dynamic = size % 4 == 0};
    ConfigQuery query = {DAEMON_SLURMD, size % 2 ? RELEASE_20_11 : RELEASE_26_05, &options, "h1.example"};
    SlurmConfig *config = arena_alloc(sizeof(*config));
    ConfFiles files = {0};

    for (size_t i = 0; i < ELEMENTSOF(names); i++)
        LIST_APPEND(files, (ConfFile){names[i], input_take(&data, &size, '\f')});
    config_read(&query, "slurm.conf", &files, config);

    REQUIRE((config->error < 0) == (*config->problem != '\0'));
    REQUIRE(config->error < 0 || config->partial || config->controllers.count > 0);
    REQUIRE(config->error < 0 || !*config->node || (streq(config->node, "n1") && config->port > 0));
    if (hostlist_count(config->devices) > 0)
        REQUIRE(hostlist_nth(config->devices, 0));
}
