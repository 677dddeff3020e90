#include "slurm/config.h"

#include <ctype.h>
#include <sys/socket.h>

#include "base/path.h"
#include "base/text.h"
#include "slurm/gres.h"
#include "slurm/nodes.h"

#define SLURMD_PORT 6818
#define SLURMDBD_PORT 6819

/* The keys that we need, of which the last assignment counts. */
#define KEYS(X)                    \
    X(AccountingStorageBackupHost) \
    X(AccountingStorageHost)       \
    X(AccountingStoragePass)       \
    X(AccountingStoragePort)       \
    X(AccountingStorageType)       \
    X(AuthInfo)                    \
    X(AuthType)                    \
    X(BackupAddr)                  \
    X(BackupController)            \
    X(ClusterName)                 \
    X(CommunicationParameters)     \
    X(ControlAddr)                 \
    X(ControlMachine)              \
    X(GresTypes)                   \
    X(SlurmUser)                   \
    X(SlurmctldAddr)               \
    X(SlurmctldPort)               \
    X(SlurmdDebug)                 \
    X(SlurmdLogFile)               \
    X(SlurmdPidFile)               \
    X(SlurmdPort)                  \
    X(SlurmdSpoolDir)              \
    X(SlurmdSyslogDebug)           \
    X(SlurmdUser)                  \
    X(TLSType)

typedef struct Values {
#define X(key) const char *key;
    KEYS(X)
#undef X
    Strings hosts;
    NodeTable nodes;
} Values;

const char *hostname_short(const char *hostname) {
    return arena_strndup(hostname, strcspn(hostname, "."));
}

/* Where in Values the key goes, or -1. */
static ptrdiff_t value_offset(const char *name) {
    static const struct {
        const char *name;
        size_t offset;
    } keys[] = {
#define X(key) {#key, offsetof(Values, key)},
        KEYS(X)
#undef X
    };

    for (size_t i = 0; i < ELEMENTSOF(keys); i++)
        if (strcaseeq(name, keys[i].name))
            return (ptrdiff_t)keys[i].offset;
    return -1;
}

static const char *host_add(Values *values, const char *value) {
    const char *open = strchr(value, '('), *close = strchr(value, ')');

    if (!open != !close || (close && (close[1] || close < open)))
        return "expected SlurmctldHost=name or SlurmctldHost=name(address)";
    LIST_APPEND(values->hosts, open ? arena_strndup(open + 1, close - open - 1) : arena_strdup(value));
    return NULL;
}

/* A port, or the one of a range that this host uses: nodes spread over a range, as Slurm's own clients do. */
static long port_pick(const char *text, const char *hostname) {
    const char *dash = strchr(text, '-');
    long first = text_to_number(arena_strndup(text, strcspn(text, "-")), UINT16_MAX);
    long last = dash ? text_to_number(dash + 1, UINT16_MAX) : first;

    return first <= 0 || last < first ? -EINVAL : first + (long)(hash_text(0, hostname) % (last - first + 1));
}

static const char *on_line(ConfReader *reader, const char *key, const char *value, char *rest) {
    Values *values = reader->context;

    if (strcaseeq(key, "NodeName"))
        return nodes_add(&values->nodes, value, rest);

    ptrdiff_t offset = value_offset(key);
    if (offset < 0 && !strcaseeq(key, "SlurmctldHost"))
        return NULL;
    if (conf_next_pair(&rest, &(const char *){0}, &(const char *){0}) != 0)
        return arena_printf("there is more on the line than the value of %s", key);
    if (offset < 0)
        return host_add(values, value);
    if (strcasestr(key, "Port") && port_pick(value, "") < 0)
        return arena_printf("%s is not a port", value);
    memcpy((char *)values + offset, &value, sizeof(value));
    reader->cluster = values->ClusterName;
    return NULL;
}

static bool level_is_debug(const char *level) {
    return level && (strncasecmp(level, "debug", 5) == 0 || text_to_number(level, INT_MAX) >= 5);
}

static const char *plugin_name(const char *value) {
    return value ? path_name(value) : NULL;
}

static uint16_t port_or(const char *text, const char *hostname, uint16_t otherwise) {
    return text ? (uint16_t)port_pick(text, hostname) : otherwise;
}

static bool controllers_fill(const Values *values, const char *hostname, Endpoints *controllers) {
    const char *parameters = values->CommunicationParameters ?: "";
    Strings hosts = values->hosts;

    if (values->SlurmctldAddr) {
        hosts = strings_split(values->SlurmctldAddr, "");
    } else if (hosts.count == 0 && values->ControlMachine) {
        hosts = strings_split(values->ControlAddr ?: values->ControlMachine, "");
        if (values->BackupController)
            LIST_APPEND(hosts, arena_strdup(values->BackupAddr ?: values->BackupController));
    }

    controllers->port = port_or(values->SlurmctldPort, hostname, CONTROLLER_PORT);
    controllers->family = !strcasestr(parameters, "EnableIPv6")   ? AF_INET
                          : strcasestr(parameters, "DisableIPv4") ? AF_INET6
                                                                  : AF_UNSPEC;
    LIST_FOREACH(host, hosts)
        if (endpoints_add(controllers, *host) < 0)
            return false;
    return true;
}

/* These return whether everything fitted. */
static bool cluster_fill(const Values *values, const ConfigQuery *query, SlurmConfig *config) {
    bool accounting = strcaseeq(plugin_name(values->AccountingStorageType), "slurmdbd");

    config->tls = values->TLSType && !strcaseeq(plugin_name(values->TLSType), "none");
    config->binds_to_hostname = strcasestr(values->CommunicationParameters ?: "", "NoInAddrAny") != NULL;
    config->logs_debug = level_is_debug(values->SlurmdDebug) || level_is_debug(values->SlurmdSyslogDebug) ||
                         query->options->verbosity >= 2;
    config->accounting_port = port_or(values->AccountingStoragePort, "", SLURMDBD_PORT);

    return controllers_fill(values, query->hostname, &config->controllers) &&
           TEXT_COPY(config->cluster, values->ClusterName) &&
           TEXT_COPY(config->auth_type, plugin_name(values->AuthType) ?: "munge") &&
           TEXT_COPY(config->auth_info, values->AuthInfo) &&
           TEXT_COPY(config->slurm_user, values->SlurmUser) &&
           TEXT_COPY(config->slurmd_user, values->SlurmdUser) &&
           (!accounting ||
            (TEXT_COPY(config->accounting_hosts[0], values->AccountingStorageHost ?: "localhost") &&
             TEXT_COPY(config->accounting_hosts[1], values->AccountingStorageBackupHost) &&
             TEXT_COPY(config->accounting_pass, values->AccountingStoragePass)));
}

static const char *node_find(const NodeTable *nodes, const ConfigQuery *query, SlurmConfig *config) {
    const Options *options = query->options;
    const char *name = nodes_name_of_host(nodes, hostname_short(query->hostname))
                           ?: nodes_name_of_host(nodes, query->hostname);

    TEXT_COPY(config->host_node, name);
    if (options->dynamic)
        return options->node_name ?: query->hostname;
    if (options->node_name)
        return options->node_name;
    if (name)
        return name;

    config->alias_lookup_hung = true; /* in case we are cut off in it */
    if (nodes_name_of_alias(nodes, query->hostname, &name) < 0)
        return NULL;
    config->alias_lookup_hung = false;
    return name ?: nodes_name_of_host(nodes, "localhost");
}

static const char *path_expand(const char *path, const char *node, const char *hostname) {
    return text_replace(text_replace(path, "%h", hostname_short(hostname)), "%n", node);
}

static int dynamic_port(const Options *options, const char *name) {
    NodeTable own = {0};

    if (!options->future && options->node_line)
        nodes_add(&own, name, arena_strdup(options->node_line));
    return own.count > 0 ? nodes_port(&own, name) : 0;
}

static bool node_fill(const Values *values, const ConfigQuery *query, ConfReader *reader,
                      SlurmConfig *config) {
    const char *name = node_find(&values->nodes, query, config), *host = query->hostname;
    const char *spool = values->SlurmdSpoolDir ?: "/var/spool/slurmd";
    int port = !name                     ? -ENOENT
               : query->options->dynamic ? dynamic_port(query->options, name)
                                         : nodes_port(&values->nodes, name);

    if (port < 0)
        return true;
    config->port = port ?: port_or(values->SlurmdPort, "", SLURMD_PORT);
    config->spool_per_node = strstr(spool, "%n") || strstr(spool, "%h");

    /* Device files past the room that we have go unchecked. */
    Strings devices =
        values->GresTypes && !query->options->future ? gres_devices(reader, name) : (Strings){0};
    char *end = config->devices;
    LIST_FOREACH(list, devices)
        if (strlen(*list) + 2 <= (size_t)(config->devices + sizeof(config->devices) - end))
            end = stpcpy(stpcpy(end, *list), ",");

    return TEXT_COPY(config->node, name) && TEXT_COPY(config->spool, path_expand(spool, name, host)) &&
           TEXT_COPY(config->log_file,
                     query->options->log_file ?: path_expand(values->SlurmdLogFile ?: "", name, host)) &&
           TEXT_COPY(config->pid_file,
                     path_expand(values->SlurmdPidFile ?: "/var/run/slurmd.pid", name, host));
}

void config_read(const ConfigQuery *query, const char *path, const ConfFiles *fetched, SlurmConfig *config) {
    Values values = {0};
    ConfReader reader = {.fetched = fetched,
                         .directory = path_parent(path),
                         .release = query->release,
                         .on_line = on_line,
                         .context = &values};

    config->error = conf_read(&reader, path);
    config->partial = reader.partial;
    config->fingerprint = reader.fingerprint;
    if (config->error < 0) {
        TEXT_COPY(config->problem, reader.problem);
        TEXT_COPY(config->unreadable, reader.unreadable);
        TEXT_COPY(config->includer, reader.includer);
        return;
    }

    const char *problem = NULL;
    if (!cluster_fill(&values, query, config) ||
        (query->daemon == DAEMON_SLURMD && !node_fill(&values, query, &reader, config)))
        problem =
            arena_printf("it has over %d controllers, or a name or path that is too long", ENDPOINTS_MAX);
    else if (config->controllers.count == 0 && !config->partial)
        problem = "it has no SlurmctldHost";

    config->fingerprint = reader.fingerprint;
    if (problem) {
        config->error = -EBADMSG;
        TEXT_COPY(config->problem, arena_printf("%s: %s", path, problem));
    }
}

void config_sanitize(SlurmConfig *config) {
    TEXT_TERMINATE(config->problem);
    TEXT_TERMINATE(config->unreadable);
    TEXT_TERMINATE(config->includer);
    TEXT_TERMINATE(config->cluster);
    TEXT_TERMINATE(config->auth_type);
    TEXT_TERMINATE(config->auth_info);
    TEXT_TERMINATE(config->slurm_user);
    TEXT_TERMINATE(config->slurmd_user);
    TEXT_TERMINATE(config->accounting_hosts[0]);
    TEXT_TERMINATE(config->accounting_hosts[1]);
    TEXT_TERMINATE(config->accounting_pass);
    TEXT_TERMINATE(config->node);
    TEXT_TERMINATE(config->host_node);
    TEXT_TERMINATE(config->spool);
    TEXT_TERMINATE(config->log_file);
    TEXT_TERMINATE(config->pid_file);
    TEXT_TERMINATE(config->devices);
    config->controllers.count = MIN(config->controllers.count, ENDPOINTS_MAX);
    for (size_t i = 0; i < config->controllers.count; i++)
        TEXT_TERMINATE(config->controllers.hosts[i]);
}
