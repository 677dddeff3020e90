/* The options and environment that the unit gives its daemon. */

#include "checks.h"
#include "systemd/environment.h"

/* The unit's commands and the watcher inherit what the manager gives all services. A shell's variables must
 * play no part. */
static Strings environment_inherited(const Node *node) {
    if (node->order->caller != CALLER_SHELL)
        return environment_own();
    return node->order->asks_manager ? manager_environment() : (Strings){0};
}

/* The watcher and a shell do not see the files and the network that such a unit sees. */
static bool is_confined(const Node *node) {
    const Unit *unit = &node->unit;

    return (node->order->caller == CALLER_SHELL || node->order->caller == CALLER_WATCHER) &&
           (unit_value(unit, "Service", "BindPaths") || unit_value(unit, "Service", "BindReadOnlyPaths") ||
            unit_value(unit, "Service", "NetworkNamespacePath") ||
            unit_value(unit, "Service", "RootDirectory") || unit_value(unit, "Service", "RootImage"));
}

bool launch_from_daemon(Node *node) {
    const Process *daemon = node_daemon(node);
    Strings argv = daemon ? process_arguments(daemon->pid) : (Strings){0};

    if (argv.count == 0)
        return false;
    node->adopted = true;
    node->argv = argv;
    node->environment = process_environment(daemon->pid);
    node->program_path = daemon->executable ?: argv.items[0];
    return true;
}

static void launch_unknown(Node *node, const char *why, bool for_lack_of_root) {
    node->wrapped = node->guessing = true;
    if (for_lack_of_root)
        node_skipped(node, arena_printf("%s; run this as root", why));
    else
        FOUND(node, UNVERIFIED, arena_printf("%s, so the daemon's options are unknown", why));
}

/* Until a daemon-reload, systemd runs the command that it has loaded, whatever the files say. */
static void command_update(Node *node) {
    Service *service = &node->service;
    const Order *order = node->order;
    uint64_t on_disk = node->report->command = hash_words(0, service->words);
    UnitState state;

    /* The caller's state may be from before a reload. */
    node->outdated = order->state && unit_state_differs(order->state, on_disk) &&
                     manager_unit_state(node->unit.name, &state) == 0 && unit_state_differs(&state, on_disk);
    if (!node->outdated)
        return;

    Strings loaded = unit_state_command(&state);
    service_set_words(service, loaded, true);
    FOUND(node, UNIT_OUTDATED,
          arena_printf("systemd has not loaded %s:%u as it is now, and still runs %s",
                       service->exec_line->file, service->exec_line->line, strings_join(loaded, " ")));
}

void check_unit(Node *node) {
    const char *culprit = NULL;

    node->unit_path = unit_path("", true);
    int r = unit_load(&node->unit_path, node->order->unit, &node->unit);
    node->service = service_from_unit(&node->unit);
    if (r == -ENOENT || r == -ERFKILL) {
        FOUND(node, UNIT_MISSING,
              arena_printf("%s %s", node->order->unit, r == -ENOENT ? "does not exist" : "is masked"),
              r == -ENOENT ? NULL : arena_printf("Run: systemctl unmask %s", node->order->unit),
              .advisory = node->order->caller != CALLER_SHELL);
        return;
    }
    /* In the other forms, the first word need not be the same in systemd's answer. */
    if (r == 0 && node->service.direct && *node->service.words.items[0] == '/' &&
        !strchr(node->service.prefix, '@'))
        command_update(node);
    if (r < 0 || node->service.words.count == 0) {
        launch_unknown(node, arena_printf("The ExecStart= of %s cannot be read", node->order->unit),
                       r == -EACCES);
        return;
    }

    const Service *service = &node->service;
    node->known |= FACT_UNIT;
    node->guessing = node->confined = is_confined(node);
    node->environment = environment_inherited(node);
    node->program_path = service_program(service, "");
    r = environment_of_unit(&node->unit, manager_version, &node->environment, &culprit);
    node->argv =
        strchr(service->prefix, ':') ? service->words : environment_expand(node->environment, service->words);
    if (strchr(service->prefix, '@') && node->argv.count > 1)
        node->argv = (Strings){node->argv.items + 1, node->argv.count - 1};

    /* Any other trouble with an optional file makes systemd pass over it, and proves nothing. */
    if (file_error_is_absence(r) || r == -ETIMEDOUT)
        path_failure(node, culprit, r,
                     (Finding){CAUSE_CONFIG_MISSING, arena_printf("The unit's EnvironmentFile= %s", culprit),
                               "Create it, or put - before its name in the unit.", .certain = true});
    else if (r < 0 && !launch_from_daemon(node))
        launch_unknown(node, arena_printf("Cannot read %s: %s", culprit, file_strerror(r)),
                       r == -EACCES && geteuid() != 0);
    else if (!node->outdated)
        node_passed(node, arena_printf("%s:%u runs %s", service->exec_line->file, service->exec_line->line,
                                       service->direct ? strings_join(node->argv, " ") : node->program_path));
}
