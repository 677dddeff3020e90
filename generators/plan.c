#include "plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "build-config.h"

#define MANAGER_TIMEOUT (90 * SEC) /* DefaultTimeoutStartSec= as systemd ships it */
#define GATE_MARGIN (10 * SEC)

typedef struct Draft {
    FILE *out;
    const Unit *unit;
    const Service *service;
    const Settings *settings;
    const HostFacts *facts;
    bool enforce;
    bool direct;
} Draft;

PRINTF(2) static void line(const Draft *draft, const char *format, ...) {
    va_list arguments;

    va_start(arguments, format);
    vfprintf(draft->out, format, arguments);
    va_end(arguments);
    fputc('\n', draft->out);
}

/* For a value from the site's files: without the blank, a final backslash would swallow our next line. */
static const char *copied(const char *value) {
    return text_ends_with(value, "\\") ? arena_printf("%s ", value) : value;
}

static void reason(const Draft *draft, const char *text) {
    line(draft, "\n# %s", text_sanitize(arena_strdup(text)));
}

static bool type_is_plain(const Service *service) {
    return streq(service->type, "simple") || streq(service->type, "exec");
}

bool plan_needs_facts(const Service *service) {
    return service->direct && !service_notifies(service) &&
           !(type_is_plain(service) && service_runs_in_foreground(service));
}

/* Returns whether a condition was relaxed. */
static bool conditions_plan(const Draft *draft) {
    Assignments conditions = unit_list(draft->unit, "Unit", "Condition*");
    const Assignment *relaxed = NULL;

    LIST_FOREACH(condition, conditions)
        if (condition_config_path(condition))
            relaxed = condition;
    if (!relaxed)
        return false;

    reason(
        draft,
        arena_printf(
            "%s:%u would skip a configless node, or one whose mount is late. ExecCondition= decides instead.",
            relaxed->file, relaxed->line));
    line(draft, "ConditionPathExists=");
    LIST_FOREACH(condition, conditions)
        if (!condition_config_path(condition))
            line(draft, "%s=%s", condition->key, copied(condition->value));
    return true;
}

static void dependencies_plan(const Draft *draft) {
    reason(draft, "Start after munge and the network, but do not stop with them.");
    line(draft, "Wants=%s network-online.target", draft->facts->munge_unit);
    line(draft, "After=%s network-online.target", draft->facts->munge_unit);

    if (unit_boolean(draft->unit, "Unit", "DefaultDependencies", true)) {
        reason(draft, "The default dependencies, except that multi-user.target does not wait for this unit.");
        line(draft, "DefaultDependencies=no\nRequires=sysinit.target\nAfter=sysinit.target basic.target");
        line(draft, "Conflicts=shutdown.target\nBefore=shutdown.target");
    }

    /* In that mode systemd refuses a unit with a second OnFailure=. */
    if (!streq(unit_value(draft->unit, "Unit", "OnFailureJobMode"), "isolate")) {
        reason(draft, "After a failed start, the watcher starts this unit again once the fault has cleared.");
        line(draft, "OnFailure=" WATCHER_PREFIX "%%N.service");
    }
}

static bool repairs_type(const Draft *draft) {
    return draft->direct && draft->enforce && service_is_repairable(draft->service, draft->unit);
}

static bool runs_system_program(const char *command) {
    const char *program = command + strspn(command, EXEC_PREFIXES);
    const char *rest = text_after(program, "/usr") ?: program;

    return *program != '/' || text_after(rest, "/bin/") || text_after(rest, "/sbin/");
}

/* Whether a command of the unit speaks of a PID file, or is a program of the site's own. */
static bool may_read_pid_file(const Unit *unit) {
    Strings keys = strings_split("ExecStartPost ExecReload ExecStop", " ");

    LIST_FOREACH(key, keys) {
        Assignments commands = unit_list(unit, "Service", *key);

        LIST_FOREACH(command, commands)
            if (strstr(command->value, "pid") || !runs_system_program(command->value))
                return true;
    }
    return false;
}

static void type_plan(const Draft *draft) {
    const Service *service = draft->service;
    const Assignment *exec = service->exec_line;
    bool repairs = repairs_type(draft), shim = repairs && !service_runs_in_foreground(service);

    /* systemd keeps hold of a forking daemon only through its PID file, and a reload must not end that. */
    bool keeps_pid_file =
        streq(service->type, "forking") && (!repairs || (shim && draft->facts->pid_file_in_use));

    if (repairs && !type_is_plain(service)) {
        reason(draft, arena_printf("%s:%u: Type=%s cannot keep hold of %s as it is started here.",
                                   service->type_line->file, service->type_line->line, service->type,
                                   daemon_name(service->daemon)));
        line(draft, "Type=simple");
    }
    if (repairs && unit_boolean(draft->unit, "Service", "RemainAfterExit", false) &&
        !service_shelters_jobs(service, draft->unit)) {
        reason(draft, "The unit is active only while the daemon runs.");
        line(draft, "RemainAfterExit=no");
    }
    if (!keeps_pid_file && unit_value(draft->unit, "Service", "PIDFile")) {
        reason(draft, "After ExecStartPost= systemd would wait for this file, which may never be written.");
        line(draft, "PIDFile=");
    }
    if (shim) {
        reason(draft,
               arena_printf("%s:%u has neither -D nor --systemd. One is added, unless the options bring it.",
                            exec->file, exec->line));
        line(draft, "ExecStart=\nExecStart=%s" COMMAND_PATH " %s -- %s", service->prefix,
             keeps_pid_file || may_read_pid_file(draft->unit) ? "exec --pid-file" : "exec",
             copied(exec->value + strlen(service->prefix)));
        if (!unit_value(draft->unit, "Service", "SyslogIdentifier"))
            line(draft, "SyslogIdentifier=%s", daemon_name(service->daemon));
    }
}

static void steps_plan(const Draft *draft, bool relaxed) {
    /* Under the site's own Type=, these run once the daemon has initialised. */
    Assignments later = repairs_type(draft) && !type_is_plain(draft->service)
                            ? unit_list(draft->unit, "Service", "ExecStartPost")
                            : (Assignments){0};

    reason(draft, "Check before the start, and finish it once the daemon serves. Both show their findings as "
                  "the status.");
    if (!streq(unit_value(draft->unit, "Service", "NotifyAccess"), "all"))
        line(draft, "NotifyAccess=exec");
    if (relaxed)
        line(draft, "ExecCondition=" COMMAND_PATH " condition --unit=%%n");
    line(draft, "ExecStartPre=" COMMAND_PATH " gate --unit=%%n");
    if (later.count > 0)
        line(draft, "ExecStartPost=");
    line(draft, "ExecStartPost=-" COMMAND_PATH " ready --unit=%%n");
    if (draft->enforce && !(draft->direct && service_notifies(draft->service)))
        line(draft, "ExecStartPost=" COMMAND_PATH " confirm --unit=%%n");
    /* After ExecStopPost= systemd waits for the main process to end, which in this mode it need not. */
    if (!streq(unit_value(draft->unit, "Service", "KillMode"), "none"))
        line(draft, "ExecStopPost=-" COMMAND_PATH " stopped --unit=%%n");

    if (later.count > 0)
        reason(draft, "The site's own steps still come after the daemon is up.");
    LIST_FOREACH(command, later)
        line(draft, "ExecStartPost=%s", copied(command->value));
}

static void limits_plan(const Draft *draft) {
    usec_t needed = draft->settings->timeout + GATE_MARGIN, own = unit_start_timeout(draft->unit);

    if (draft->settings->timeout > DEFAULT_TIMEOUT && own < MIN(needed, FOREVER)) {
        reason(draft,
               "Room for TimeoutSec=. An extension that the gate asks for is lost at a daemon-reload.");
        if (needed >= FOREVER)
            line(draft, "TimeoutStartSec=infinity");
        else
            line(draft, "TimeoutStartSec=%" PRId64, MAX(needed, own ?: MANAGER_TIMEOUT) / SEC);
    }
    if (unit_value(draft->unit, "Service", "RuntimeDirectory")) {
        reason(draft, "A failed start must not empty a directory that sackd or another slurmd uses.");
        line(draft, "RuntimeDirectoryPreserve=yes");
    }
}

static const char *why_left_alone(const Unit *unit, const Service *service, const Settings *settings) {
    if (settings->mode == MODE_OFF)
        return "the mode is off";
    if (unit->vetoed)
        return "it has its own " DROP_IN_NAME;
    if (!service->exec_line)
        return "it has no ExecStart=";
    if (unit_value(unit, "Service", "RootDirectory") || unit_value(unit, "Service", "RootImage"))
        return "it has a root directory of its own";

    /* A unit that merely has a similar name may be anything. */
    bool usual_name = streq(unit->alias, "slurmd.service") || streq(unit->alias, "sackd.service") ||
                      text_after(unit->alias, "slurmd@");
    if (service->daemon == DAEMON_SLURMCTLD || (!service->direct && !usual_name))
        return "it starts neither slurmd nor sackd";
    return NULL;
}

Plan plan_make(const Unit *unit, const Service *service, const Settings *settings, const HostFacts *facts) {
    const char *why = why_left_alone(unit, service, settings), *last = unit->last_drop_in;
    char *text = NULL;
    size_t size;

    if (why)
        return (Plan){.text = why};

    Draft draft = {open_memstream(&text, &size),
                   unit,
                   service,
                   settings,
                   facts,
                   settings->mode == MODE_ENFORCE,
                   service->direct && !facts->program_is_script};
    if (!draft.out)
        abort();

    bool relaxed = false;
    line(&draft, "# Written by slurmd-wait-ready-generator at each boot and daemon-reload.");
    if (draft.enforce) {
        line(&draft, "\n[Unit]");
        dependencies_plan(&draft);
        relaxed = conditions_plan(&draft);
    }
    line(&draft, "\n[Service]");
    steps_plan(&draft, relaxed);
    type_plan(&draft);
    if (draft.enforce)
        limits_plan(&draft);
    if (fclose(draft.out) != 0)
        abort();

    /* Drop-ins apply in the order of their names, and ours must come last. */
    Plan plan = {DROP_IN_NAME, arena_strdup(text)};
    if (last && strcmp(last, DROP_IN_NAME) > 0)
        plan.file_name = arena_printf("%.*s_" DROP_IN_SUFFIX, (int)(strlen(last) - strlen(".conf")), last);
    free(text);
    return plan;
}
