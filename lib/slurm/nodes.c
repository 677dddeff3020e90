#include "slurm/nodes.h"

#include <netdb.h>

#include "base/step.h"
#include "base/text.h"
#include "slurm/conf-syntax.h"
#include "slurm/hostlist.h"

const char *nodes_add(NodeTable *table, const char *names, char *rest) {
    NodeLine line = {names, names, table->default_ports};
    const char *key, *value;
    int r;

    while ((r = conf_next_pair(&rest, &key, &value)) > 0)
        if (strcaseeq(key, "NodeHostname"))
            line.hostnames = value;
        else if (strcaseeq(key, "Port"))
            line.ports = *value == '[' ? value : arena_printf("[%s]", value);
    if (r < 0)
        return "expected Key=value";

    if (strcaseeq(names, "DEFAULT"))
        table->default_ports = line.ports;
    else if (hostlist_count(names) <= 0 || (line.hostnames != names && hostlist_count(line.hostnames) <= 0))
        return "this host list cannot be read";
    else
        LIST_APPEND(*table, line);
    return NULL;
}

const char *nodes_name_of_host(const NodeTable *table, const char *hostname) {
    LIST_FOREACH(line, *table) {
        int64_t position = hostlist_find(line->hostnames, hostname);

        if (position >= 0)
            return hostlist_nth(line->names, position);
    }
    return NULL;
}

int nodes_name_of_alias(const NodeTable *table, const char *hostname, const char **name) {
    static const int families[] = {AF_INET, AF_INET6};

    *name = NULL;
    for (size_t i = 0; !*name && i < ELEMENTSOF(families); i++) {
        if (!step_begin("aliases"))
            return -ETIMEDOUT;

        /* getaddrinfo() does not tell of aliases. */
        const struct hostent *host = gethostbyname2(hostname, families[i]);
        step_end();
        if (!host)
            continue;
        *name = nodes_name_of_host(table, host->h_name);
        for (char **alias = host->h_aliases; !*name && *alias; alias++)
            *name = nodes_name_of_host(table, *alias);
        break;
    }
    return 0;
}

int nodes_port(const NodeTable *table, const char *name) {
    LIST_FOREACH(line, *table) {
        int64_t position = hostlist_find(line->names, name);

        if (position < 0)
            continue;
        if (!line->ports)
            return 0;

        long port =
            text_to_number(hostlist_nth(line->ports, position) ?: hostlist_nth(line->ports, 0), UINT16_MAX);
        return (int)MAX(port, 0);
    }
    return -ENOENT;
}
