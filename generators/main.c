/* slurmd-wait-ready-generator: finds the units of slurmd and sackd, and writes a drop-in for each. */

#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/process.h"
#include "base/step.h"
#include "base/text.h"
#include "base/worker.h"
#include "build-config.h"
#include "plan.h"
#include "slurm/munge-unit.h"

#define NAME "slurmd-wait-ready-generator"

static const char usage[] = "Usage: " NAME " [--root=DIR] [OUTPUT [EARLY LATE]]\n"
                            "Writes drop-ins for slurmd and sackd below OUTPUT, or shows them.\n";

typedef struct Subject {
    const char *root;
    const Unit *unit;
    const Service *service;
} Subject;

/* At boot there is no journal yet. */
static void complain(const char *message) {
    CLOSES int fd = getppid() == 1 || getenv("SYSTEMD_SCOPE") ? open("/dev/kmsg", O_WRONLY | O_CLOEXEC) : -1;

    if (fd < 0 || dprintf(fd, "<28>" NAME "[%d]: %s\n", getpid(), message) < 0)
        fprintf(stderr, NAME ": %s\n", message);
}

/* slurmd.service, sackd.service, and the likes of slurmd@.service, slurmd@a.service and slurmd-a.service. */
static Strings units_find(const UnitPath *path) {
    Strings units = {0}, entries;

    LIST_FOREACH(directory, path->directories) {
        directory_list(*directory, &entries);
        LIST_FOREACH(entry, entries) {
            const char *rest = text_after(*entry, "slurmd") ?: text_after(*entry, "sackd");

            if (!rest || !strchr(".@-_" DIGITS, *rest) || text_after(*entry, WATCHER_PREFIX))
                continue;
            if (text_ends_with(*entry, ".service.d"))
                (*entry)[strlen(*entry) - strlen(".d")] = '\0';
            if (text_ends_with(*entry, ".service") && !strings_contain(units, *entry))
                LIST_APPEND(units, *entry);
        }
    }
    paths_sort_by_name(units);
    return units;
}

/* In a worker, because either file may be on a dead mount and a generator holds up all of systemd. */
static void facts_find(void *result, const void *argument) {
    const Subject *subject = argument;
    HostFacts *facts = result;
    const char *pid_file =
        unit_expand_specifiers(subject->unit, unit_value(subject->unit, "Service", "PIDFile") ?: "");
    char text[16] = {0};
    Process process;

    if (!is_empty(pid_file) &&
        file_read_start(arena_printf("%s%s", subject->root, path_join("/run", pid_file)), text,
                        sizeof(text) - 1) > 0)
        facts->pid_file_in_use = process_read((pid_t)text_to_number(text_trim(text), INT_MAX), &process) == 0;
    facts->program_is_script = program_is_script(service_program(subject->service, subject->root)) > 0;
}

static int drop_in_deliver(const Unit *unit, const char *name, const char *text, const char *output) {
    const char *file = arena_printf("%s/%s.d/%s", output ?: "/run/systemd/generator", unit->name, name);

    if (!output) {
        printf("# %s\n%s\n", file, text);
        return 0;
    }

    int r = file_write_atomic(file, text, strlen(text));
    if (r < 0)
        complain(arena_printf("cannot write %s: %s", file, file_strerror(r)));
    return r;
}

static int plan_deliver(const Unit *unit, const Plan *plan, const char *output) {
    if (!plan->file_name && !output)
        printf("# %s is left alone: %s.\n\n", unit->name, plan->text);
    return plan->file_name ? drop_in_deliver(unit, plan->file_name, plan->text, output) : 0;
}

/* An instance gets its template's drop-in as well, unless it has one of the same name. */
static int template_hide(const Unit *unit, const Plan *plan, const Plan *template, const char *output) {
    if (!template->file_name || streq(plan->file_name, template->file_name))
        return 0;
    return drop_in_deliver(unit, template->file_name,
                           "# Written by " NAME " to hide the template's drop-in.\n", output);
}

static Plan unit_plan(const UnitPath *path, const char *name, const Settings *settings, Unit *unit) {
    HostFacts facts = {0};
    int r = unit_load(path, name, unit);

    if (r == -ENOENT || r == -ERFKILL)
        return (Plan){.text = r == -ENOENT ? "it has no unit file" : "it is masked"};
    if (r < 0) {
        const char *why = arena_printf("a file of it cannot be read: %s", file_strerror(r));

        complain(arena_printf("%s is left alone: %s", name, why));
        return (Plan){.text = why};
    }

    Service service = service_from_unit(unit);
    if (plan_needs_facts(&service))
        worker_run(facts_find, &(Subject){path->root, unit, &service}, &facts, sizeof(facts), STEP_PATIENCE);
    facts.munge_unit = munge_unit_name(path);
    return plan_make(unit, &service, settings, &facts);
}

static int unit_handle(const UnitPath *path, const char *name, const Settings *settings, const char *output) {
    Unit unit;
    Plan plan = unit_plan(path, name, settings, &unit);
    Plan template =
        unit_template(name) ? unit_plan(path, unit_template(name), settings, &(Unit){0}) : (Plan){0};
    int r = plan_deliver(&unit, &plan, output);

    return r < 0 ? r : template_hide(&unit, &plan, &template, output);
}

static int run(const char *root, const char *output) {
    UnitPath path = unit_path(root, false);
    Strings units = units_find(&path);
    int status = EXIT_SUCCESS;

    if (units.count == 0) {
        if (!output)
            puts("# This host has no unit for slurmd or sackd.");
        return status;
    }
    /* Half-way through a removal, or with /usr split off, a drop-in would keep slurmd from starting. */
    if (output && !*root && access(COMMAND_PATH, X_OK) < 0) {
        complain(COMMAND_PATH " is missing; the units are left alone");
        return status;
    }

    /* The gate reports bad lines, where they end up in the unit's journal. */
    Settings settings = settings_load(root);
    LIST_FOREACH(name, units)
        if (unit_handle(&path, *name, &settings, output) < 0)
            status = EXIT_FAILURE;
    return status;
}

int main(int argc, char *argv[]) {
    static const struct option options[] = {{"root", required_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'V'},
                                            {0}};
    const char *root = "";

    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) >= 0;) {
        if (option == 'r') {
            root = optarg;
            continue;
        }
        fputs(option == 'V' ? NAME " " PROJECT_VERSION "\n" : usage, option == '?' ? stderr : stdout);
        return option == '?' ? 2 : EXIT_SUCCESS;
    }
    if (argc - optind == 2 || argc - optind > 3) {
        fputs(usage, stderr);
        return 2;
    }
    return run(root, argv[optind]);
}
