/* A unit file. Whatever it holds, each line of the drop-in must stay the line that the generator meant. */

#include "../../generators/plan.h"
#include "base/text.h"
#include "fuzz.h"
#include "systemd/environment.h"

static void drop_in_check(const char *text) {
    Strings lines = strings_split(text, "\n");
    Unit drop_in = {0};
    size_t meant = 0;

    LIST_FOREACH(line, lines)
        meant += !strchr("#[", **line);
    REQUIRE(syntax_parse(text, strlen(text), "drop-in", &drop_in.assignments) == 0);
    REQUIRE(drop_in.assignments.count == meant);
    LIST_FOREACH(assignment, drop_in.assignments)
        REQUIRE(assignment->key && assignment->line > 0);
    REQUIRE(unit_list(&drop_in, "Service", "ExecStartPre").count == 1);
    REQUIRE(!unit_value(&drop_in, "Service", "KillMode") && !unit_value(&drop_in, "Service", "Delegate"));
}

void fuzz_one(const char *data, size_t size) {
    Unit unit = {.name = "slurmd@a-b.service", .alias = "slurmd@a-b.service"};
    HostFacts facts = {"munge.service", .pid_file_in_use = size % 2};
    Settings settings = settings_default();
    Strings environment = {0};

    syntax_parse(data, size, "unit", &unit.assignments);
    settings.timeout = 5 * MINUTE;

    Service service = service_from_unit(&unit);
    Plan plan = plan_make(&unit, &service, &settings, &facts);
    if (plan.file_name)
        drop_in_check(plan.text);

    /* Environment files would be read from the disk. They have a target of their own. */
    if (unit_list(&unit, "Service", "EnvironmentFile").count == 0 &&
        environment_of_unit(&unit, NULL, &environment, &(const char *){0}) == 0)
        options_parse(service.daemon, RELEASE_26_05, environment_expand(environment, service.words));
}
