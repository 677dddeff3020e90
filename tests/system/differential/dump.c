/* Prints what our readers make of their input, for `compare` to set beside the answers of Slurm and systemd.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "slurm/config.h"
#include "slurm/hostlist.h"
#include "slurm/service.h"
#include "systemd/environment.h"

static int hostlist_dump(const char *list) {
    int64_t count = hostlist_count(list);

    for (int64_t i = 0; i < count; i++) {
        const char *name = hostlist_nth(list, i);

        puts(streq(hostlist_nth(list, hostlist_find(list, name)), name) ? name : "(not found again)");
    }
    return count < 0;
}

/* In the words of scontrol. */
static int config_dump(const char *path, const char *version, const char *host, const char *node) {
    ConfigQuery query = {DAEMON_SLURMD, release_from_version(version), &(Options){.node_name = node}, host};
    SlurmConfig *config = arena_alloc(sizeof(*config));

    config_read(&query, path, NULL, config);
    if (config->error < 0) {
        puts(config->problem);
        return EXIT_FAILURE;
    }
    printf("AuthInfo=%s\nAuthType=auth/%s\n", config->auth_info, config->auth_type);
    printf("SlurmctldPort=%u\n", config->controllers.port);
    for (size_t i = 0; i < config->controllers.count; i++)
        printf("SlurmctldHost[%zu]=%s\n", i, config->controllers.hosts[i]);
    printf("SlurmdLogFile=%s\nSlurmdPidFile=%s\n", config->log_file, config->pid_file);
    printf("SlurmdSpoolDir=%s\nAlias=%s\nPort=%u\n", config->spool, config->host_node, config->port);
    printf("Devices=%s\n", config->devices);
    return EXIT_SUCCESS;
}

static void launch_print(Strings argv, Strings environment) {
    LIST_FOREACH(word, argv)
        printf("argument <%s>\n", *word);
    for (char name[] = "A"; *name <= 'D'; ++*name)
        printf("%s <%s>\n", name, environment_get(environment, name) ?: "(unset)");
}

static int systemd_version(void) {
    return (int)text_to_number(getenv("SYSTEMD_VERSION"), INT_MAX);
}

static int unit_dump(const char *name, bool launch) {
    UnitPath path = unit_path("", true);
    Strings environment = {0};
    Unit unit;

    if (unit_load(&path, name, &unit) < 0 ||
        environment_of_unit(&unit, systemd_version, &environment, &(const char *){0}) < 0)
        return EXIT_FAILURE;

    Service service = service_from_unit(&unit);
    if (launch) {
        launch_print(environment_expand(environment, service.words), environment);
        return EXIT_SUCCESS;
    }
    printf("Id=%s\nType=%s\nPIDFile=%s\n", unit.name, service.type,
           unit_expand_specifiers(&unit, unit_value(&unit, "Service", "PIDFile") ?: ""));
    printf("RemainAfterExit=%s\n", unit_boolean(&unit, "Service", "RemainAfterExit", false) ? "yes" : "no");
    printf("TimeoutStartUSec=%" PRId64 "\n", unit_start_timeout(&unit));
    return EXIT_SUCCESS;
}

int main(int argc, char *argv[]) {
    if (argc == 3 && streq(argv[1], "hostlist"))
        return hostlist_dump(argv[2]);
    if (argc == 6 && streq(argv[1], "config"))
        return config_dump(argv[2], argv[3], argv[4], argv[5]);
    if (argc == 3 && (streq(argv[1], "unit") || streq(argv[1], "launch")))
        return unit_dump(argv[2], streq(argv[1], "launch"));
    if (argc < 2 || !streq(argv[1], "self"))
        return 2;

    /* Run as a service: what systemd really gave it. */
    launch_print((Strings){argv, argc}, environment_own());
    return EXIT_SUCCESS;
}
