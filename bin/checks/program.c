/* Which Slurm the unit runs. */

#include "checks.h"
#include "systemd/environment.h"

static int inspect(Node *node) {
    const char *user = unit_value(&node->unit, "Service", "User");
    ProgramQuery query = {
        .daemon = node->service.daemon,
        .path = node->program_path,
        .library_path = environment_get(node->environment, "LD_LIBRARY_PATH"),
        .unprivileged = user && !streq(user, "root") && !streq(user, "0"),
        .remember = !node->order->read_only,
    };

    return program_inspect(&query, &node->program);
}

void check_program(Node *node) {
    const char *daemon = daemon_name(node->service.daemon);
    int r = node->service.direct ? inspect(node) : file_stat(node->program_path, &(struct stat){0});
    bool wrapper = r == 0 && (!node->service.direct || node->program.script);

    if (wrapper && launch_from_daemon(node)) {
        r = inspect(node);
    } else if (wrapper) {
        node->wrapped = node->guessing = true;
        FOUND(node, WRAPPER_SCRIPT,
              arena_printf("The unit runs %s, so what %s needs is unknown until it runs", node->program_path,
                           daemon));
        return;
    }
    if (file_error_is_absence(r) || file_error_is_outage(r)) {
        path_failure(node, node->program_path, r,
                     (Finding){CAUSE_PROGRAM_MISSING, node->program_path, .certain = true});
        return;
    }

    node->options = options_parse(node->service.daemon, node->program.release, node->argv);
    if (node->program.release == RELEASE_UNKNOWN) {
        node->guessing = true;
        FOUND(node, RELEASE_UNKNOWN,
              *node->program.version
                  ? arena_printf("%s is Slurm %s, whose protocol we do not know", node->program_path,
                                 node->program.version)
                  : arena_printf("%s does not tell which Slurm release it is", node->program_path));
        return;
    }
    if (!node->wrapped)
        node->known |= FACT_PROGRAM;
    node_passed(node, arena_printf("%s is Slurm %s", node->program_path, node->program.version));
}
