/* Where the daemon would take its configuration from: the first that applies of --conf-server, -f,
 * SLURM_CONF, the compiled-in path, SLURM_CONF_SERVER and DNS. */

#include <sys/socket.h>

#include "base/path.h"
#include "base/watch.h"
#include "checks.h"
#include "systemd/environment.h"

#define FETCHED_LIFETIME (10 * MINUTE) /* once the daemon runs */

/* Makes a configuration the node's, or hands in what is wrong with it. Returns whether it could be read. */
static bool config_adopt(Node *node, const SlurmConfig *config) {
    int error = config->error;
    bool absent = file_error_is_absence(error) || file_error_is_outage(error);

    node->config_fingerprint = config->fingerprint;
    if (error == 0) {
        node->config = config;
        node->known |= config->partial ? 0 : FACT_CONFIG;
    } else if (absent && !node->configless) {
        bool included = *config->includer;

        path_failure(
            node, config->unreadable, error,
            (Finding){CAUSE_CONFIG_MISSING,
                      included ? arena_printf("%s includes %s, which", config->includer, config->unreadable)
                               : config->unreadable,
                      included ? "Install that file, or remove the line." : NULL});
    } else if (error == -EACCES && geteuid() != 0) {
        node_skipped(node, arena_printf("%s; run this as root", config->problem));
    } else {
        FOUND(node, CONFIG_INVALID,
              arena_printf("%s%s", node->configless ? "The controller's " : "", config->problem));
    }
    return error == 0;
}

static void config_from_file(Node *node) {
    SlurmConfig *config = arena_alloc(sizeof(*config));
    ConfigQuery query = node_config_query(node);

    config_read(&query, node->config_path, NULL, config);
    if (!config_adopt(node, config))
        return;
    node->known |= FACT_SOURCE;
    node_passed(node, arena_printf("Read %s", node->config_path));
}

void config_adopt_fetched(Node *node) {
    const Contact *contact = &node->memory->contact;

    if (contact->config_fetched)
        config_adopt(node, memcpy(arena_alloc(sizeof(SlurmConfig)), &contact->config, sizeof(SlurmConfig)));
}

/* Takes up what an earlier pass fetched, unless something has changed that it was read for. */
static void config_recall(Node *node) {
    Contact *contact = &node->memory->contact;
    usec_t lifetime = node->order->purpose == PURPOSE_START ? node->order->calm : FETCHED_LIFETIME;
    uint64_t fingerprint =
        hash_text(hash_text(node->options.dynamic, node->host.nodename), node->options.node_name);

    fingerprint =
        hash_text(file_fingerprint(fingerprint + node->servers.port, "/etc/hosts"), node->options.log_file);
    fingerprint = hash_text(fingerprint, node->options.node_line);
    for (size_t i = 0; i < node->servers.count; i++)
        fingerprint = hash_text(fingerprint, node->servers.hosts[i]);
    if (contact->config_fingerprint != fingerprint || now() >= contact->config_fetched + lifetime)
        contact->config_fetched = 0;
    contact->config_fingerprint = fingerprint;
    config_adopt_fetched(node);
}

static void config_from_controller(Node *node) {
    const char *variable = environment_get(node->environment, "SLURM_CONF_SERVER");
    const char *list = variable ?: node->options.conf_server;
    int r = list ? endpoints_from_list(list, &node->servers) : endpoints_from_srv(&node->servers);

    if (r == -E2BIG) {
        FOUND(node, UNVERIFIED,
              arena_printf("There are over %d controllers, or a name is too long", ENDPOINTS_MAX));
        return;
    }
    if (r < 0 && list) {
        FOUND(node, CONFIG_MISSING,
              arena_printf("%s names no controller", variable ? "SLURM_CONF_SERVER" : "--conf-server"));
        return;
    }
    if (r < 0) {
        const char *dns =
            r == -ENOENT ? "DNS has no SRV record " SRV_NAME : "DNS does not answer for " SRV_NAME;

        path_failure(node, node->config_path, file_stat(node->config_path, &(struct stat){0}) ?: -ENOENT,
                     (Finding){CAUSE_CONFIG_MISSING, arena_printf("There is no --conf-server, %s, and %s",
                                                                  dns, node->config_path)});
        return;
    }

    node->configless = true;
    node->servers.family = node->program.release >= RELEASE_24_05 ? AF_UNSPEC : AF_INET;
    node->known |= FACT_SOURCE;
    node_passed(node, arena_printf("Configless, by %s", variable ? "SLURM_CONF_SERVER"
                                                        : list   ? "--conf-server"
                                                                 : "DNS"));
    config_recall(node);
}

void check_config(Node *node) {
    const char *variable = environment_get(node->environment, "SLURM_CONF");
    const char *named = node->options.conf_file ?: variable, *usual = node->program.default_conf;
    const char *directory = unit_value(&node->unit, "Service", "WorkingDirectory") ?: "/";

    /* Any look-up, here or in a worker, may depend on these. */
    watch_path("/etc/hosts");
    watch_path("/etc/resolv.conf");
    watch_path("/etc/nsswitch.conf");

    if (!*usual && !(node->options.conf_server ? variable : named)) {
        node->guessing = true;
        usual = "/etc/slurm/slurm.conf";
    }
    if (node->options.conf_server) {
        node->config_path = variable ?: usual; /* keys are looked for beside it, whatever -f says */
        config_from_controller(node);
        return;
    }

    node->config_path = named ? path_join(directory + (*directory == '-'), named) : usual;
    int r = named || node->service.daemon == DAEMON_SLURMCTLD ? 0 : file_stat(usual, &(struct stat){0});
    if (r == 0 || r == -ETIMEDOUT || r == -EACCES)
        config_from_file(node);
    else
        config_from_controller(node);
}
