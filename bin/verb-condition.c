/* ExecCondition=, in place of ConditionPathExists= on slurm.conf. Exit status 1 skips the unit. */

#include <syslog.h>

#include "announce.h"
#include "base/path.h"
#include "base/worker.h"
#include "pending-mount.h"
#include "systemd/environment.h"
#include "verbs.h"

/* Any other error is a fault of a configured node, which the gate waits out. */
static bool is_absent(const char *path) {
    return file_error_is_absence(file_stat(path, &(struct stat){0}));
}

static bool is_on_its_way(const UnitPath *units, const Settings *settings, const char *path) {
    LIST_FOREACH(gate, settings->gates)
        if (gate->kind == GATE_MOUNT && path_is_under(path, path_tidy(gate->value)))
            return true;

    /* A link that leads nowhere, to the file or to its directory, points into a mount. */
    return pending_mount(units, path) || path_follow(path) ||
           (path_follow(path_parent(path)) && !file_exists(path_parent(path)));
}

/* The first of the unit's paths to slurm.conf that is neither there nor to be expected, or NULL. */
static const char *path_lacking(const UnitPath *units, const Unit *unit, const Settings *settings) {
    Assignments conditions = unit_list(unit, "Unit", "Condition*");

    LIST_FOREACH(condition, conditions) {
        const char *path = condition_config_path(condition);

        if (path && is_absent(path) &&
            (settings->mode != MODE_ENFORCE || !is_on_its_way(units, settings, path)))
            return path;
    }
    return NULL;
}

static bool has_other_source(const UnitPath *units, const Unit *unit, const Settings *settings, bool *skip) {
    Service service = service_from_unit(unit);
    Strings environment = environment_own();
    Options options =
        options_parse(service.daemon, RELEASE_UNKNOWN, environment_expand(environment, service.words));
    const char *named = options.conf_file ?: environment_get(environment, "SLURM_CONF");

    /* A wrapper most likely hands on its arguments, or the usual variable. */
    const char *passed_on = service.direct
                                ? ""
                                : arena_printf("%s %s", strings_join(service.words, " "),
                                               environment_get(environment, "SLURMD_OPTIONS") ?: "");

    if (options.conf_server || strstr(passed_on, "--conf-server") ||
        environment_get(environment, "SLURM_CONF_SERVER"))
        return true;
    if (named)
        return !is_absent(named) || is_on_its_way(units, settings, named);

    *skip = true; /* silence from DNS is no sign of a cluster */
    worker_allow(STEP_PATIENCE);
    return endpoints_from_srv(&(Endpoints){0}) == 0;
}

static void decide(void *result, const void *name) {
    UnitPath units = unit_path("", true);
    Settings settings = settings_load("");
    bool *skip = result;
    Unit unit;

    if (unit_load(&units, name, &unit) == 0 && path_lacking(&units, &unit, &settings))
        *skip = settings.mode != MODE_ENFORCE || !has_other_source(&units, &unit, &settings, skip);
}

int verb_condition(const Arguments *arguments) {
    bool skip = false; /* so it stays if a mount hangs, and the gate then says so */

    waiter_exit_on_signal(0);
    worker_run(decide, arguments->unit, &skip, sizeof(skip), STEP_PATIENCE);
    if (skip)
        announce_event(
            arguments->unit, LOG_INFO,
            "Skipped: there is no slurm.conf, no mount to expect it on, and no controller to fetch it from.");
    return skip;
}
