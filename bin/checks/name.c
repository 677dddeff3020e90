#include "base/step.h"
#include "checks.h"

void check_name(Node *node) {
    const SlurmConfig *config = node->config;
    const char *file = node->configless ? "The controller's slurm.conf" : node->config_path;

    if (*config->node) {
        node->known |= FACT_NAME;
        node_passed(node, arena_printf("This is node %s", node_name(node)));
    } else if (*node->itself.name) {
        node_skipped(node, arena_printf("slurmd runs as %s, which this host's name no longer leads to",
                                        node->itself.name));
    } else if (node->options.node_name) {
        FOUND(node, NODE_UNKNOWN, arena_printf("%s has no NodeName=%s", file, node->options.node_name),
              "Correct -N in slurmd's options, or add the node to slurm.conf.");
    } else {
        if (config->alias_lookup_hung)
            step_overran();
        FOUND(node, NODE_UNKNOWN,
              arena_printf("%s has no node with the host name %s%s", file, node->host.nodename,
                           config->alias_lookup_hung ? ", and the resolver does not answer about its aliases"
                                                     : ""));
    }
}
