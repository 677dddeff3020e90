#pragma once

/* What to add to a unit, and why. Touches no files. */

#include "policy/settings.h"
#include "slurm/service.h"

/* What the unit's files do not tell. */
typedef struct HostFacts {
    const char *munge_unit;
    bool program_is_script;
    bool pid_file_in_use; /* by a daemon that runs now */
} HostFacts;

typedef struct Plan {
    const char *file_name; /* NULL if the unit is left alone */
    const char *text;      /* the drop-in; or why there is none */
} Plan;

/* Whether the facts other than the munge unit can make a difference. Finding them out takes time. */
bool plan_needs_facts(const Service *service);

Plan plan_make(const Unit *unit, const Service *service, const Settings *settings, const HostFacts *facts);
