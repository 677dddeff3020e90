#pragma once

/* The NodeName lines of slurm.conf, and how slurmd finds itself among them. */

#include "base/arena.h"

typedef struct NodeLine {
    const char *names;
    const char *hostnames;
    const char *ports; /* or NULL */
} NodeLine;

typedef struct NodeTable {
    NodeLine *items;
    size_t count;
    const char *default_ports;
} NodeTable;

/* Takes a line: the value of NodeName=, and the rest. Returns NULL, or what is wrong with it. */
const char *nodes_add(NodeTable *table, const char *names, char *rest);

/* The name of the node whose NodeHostname is `hostname`, or NULL. */
const char *nodes_name_of_host(const NodeTable *table, const char *hostname);

/* The same for any other name that the resolver has for `hostname`. Returns -ETIMEDOUT if it gives no answer.
 */
int nodes_name_of_alias(const NodeTable *table, const char *hostname, const char **name);

/* The node's own port, 0 if it has none, or -ENOENT if there is no such node. */
int nodes_port(const NodeTable *table, const char *name);
