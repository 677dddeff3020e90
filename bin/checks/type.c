/* Whether the unit's Type= and PIDFile=, as the site wrote them, agree with the daemon's flags. */

#include "base/path.h"
#include "checks.h"

static const char *place(const Assignment *line) {
    return arena_printf("%s:%u", line->file, line->line);
}

/* A command that writes a drop-in which applies after the site's others. */
static const char * override(const Node *node, const char *type, const char *flag) {
    const Service *service = &node->service;
    const char *last = node->unit.last_drop_in, *command = service->exec_line->value;
    const char *directory = text_shell_quote(arena_printf("/etc/systemd/system/%s.d", node->unit.name));
    const char *file =
        last && strcmp(last, "type.conf") > 0 ? arena_printf("%s.type.conf", last) : "type.conf";
    int program = (int)strcspn(command, WHITESPACE);
    const char *exec = arena_printf("ExecStart=%.*s %s%s", program, command, flag ?: "", command + program);

    /* Without backslashes, which `systemctl status` would not show. */
    return arena_printf(
        "Run: mkdir -p %s && (echo '[Service]'; echo Type=%s%s%s%s) >%s/%s && systemctl daemon-reload",
        directory, type, unit_value(&node->unit, "Service", "PIDFile") ? "; echo PIDFile=" : "",
        service_shelters_jobs(service, &node->unit) ? "; echo KillMode=process" : "",
        flag ? arena_printf("; echo ExecStart=; echo %s", text_shell_quote(exec)) : "", directory,
        text_shell_quote(file));
}

static void mismatch(Node *node, const char *message) {
    const Options *options = &node->options;
    bool can_notify = node->program.release >= RELEASE_23_11;
    bool compensated = node->order->settings.mode == MODE_ENFORCE && !node->unit.vetoed &&
                       service_is_repairable(&node->service, &node->unit);

    FOUND(node, UNIT_MISMATCH,
          arena_printf("%s%s", message, compensated ? "; slurmd-wait-ready compensates" : ""),
          options->foreground ? override(node, "simple", NULL)
          : options->systemd
              ? override(node, "notify", NULL)
              : override(node, can_notify ? "notify" : "simple", can_notify ? "--systemd" : "-D"));
}

static bool type_fits(const Node *node) {
    const char *type = node->service.type;
    bool plain = streq(type, "simple") || streq(type, "exec") || streq(type, "idle");

    if (node->options.systemd)
        return streq(type, "notify") || (plain && unit_value(&node->unit, "Service", "NotifyAccess"));
    return node->options.foreground ? plain : streq(type, "forking");
}

void check_type(Node *node) {
    const Service *service = &node->service;
    const Options *options = &node->options;
    const char *daemon = daemon_name(service->daemon), *exec = place(service->exec_line);
    const Assignment *pid_file = unit_last(&node->unit, "Service", "PIDFile", NULL);

    if (node->adopted || node->outdated)
        node_skipped(node, node->adopted ? "The unit runs a wrapper" : "Needs a daemon-reload");
    else if (options->systemd && node->program.release < RELEASE_23_11)
        FOUND(node, UNIT_MISMATCH,
              arena_printf("%s gives --systemd, which Slurm %s does not have", exec, node->program.version),
              "Replace --systemd by -D, with Type=simple.");
    else if (options->systemd && options->foreground)
        FOUND(
            node, UNIT_MISMATCH,
            arena_printf("%s and its options give %s both --systemd and -D, which it refuses", exec, daemon),
            "Remove -D.");
    else if (!type_fits(node))
        mismatch(node, arena_printf("%s Type=%s, but %s runs %s %s",
                                    service->type_line ? arena_printf("%s has", place(service->type_line))
                                                       : "The default is",
                                    service->type, exec, daemon,
                                    options->systemd      ? "with --systemd"
                                    : options->foreground ? "with -D"
                                                          : "without -D or --systemd, so that it forks"));
    else if (streq(service->type, "forking") && pid_file && node->known & FACT_NAME &&
             !strchr(pid_file->value, '%') &&
             !streq(path_resolve(path_join("/run", pid_file->value)), path_resolve(node->config->pid_file)))
        mismatch(node, arena_printf("%s has PIDFile=%s, but slurmd writes %s", place(pid_file),
                                    pid_file->value, node->config->pid_file));
    else
        node_passed(node, arena_printf("Type=%s agrees with the flags", service->type));
}
