#pragma once

/* How a unit runs one of Slurm's daemons. */

#include "slurm/options.h"
#include "systemd/unit.h"

/* Of "$" in ExecStart=. A line with more counts as unreadable, and has no words. */
#define SERVICE_VARIABLES_MAX 32

#define EXEC_PREFIXES "-@:+!|"

typedef struct Service {
    Daemon daemon;
    const char *type;            /* with the default filled in */
    const Assignment *type_line; /* or NULL */
    const Assignment *exec_line; /* the first ExecStart=, or NULL */
    const char *prefix;          /* its "-", "+" and so on */
    Strings words;               /* after the prefix; specifiers are resolved, variables are not */
    bool direct;                 /* by its name, the program is the daemon itself and not a wrapper */
} Service;

Service service_from_unit(const Unit *unit);

/* Gives it another command. One that is not `understood` counts as a wrapper. */
void service_set_words(Service *service, Strings words, bool understood);

/* Whether Type= and the unit's literal flags make systemd wait for the daemon's own notification. */
bool service_notifies(const Service *service);

/* Whether those flags keep the daemon from forking. */
bool service_runs_in_foreground(const Service *service);

/* For a unit that calls the daemon directly: whether to make it Type=simple, with the daemon in the
 * foreground. */
bool service_is_repairable(const Service *service, const Unit *unit);

/* Whether only RemainAfterExit= keeps systemd from killing the jobs when the daemon ends. Making the daemon
 * the main process of such a unit would cost them at its first crash. */
bool service_shelters_jobs(const Service *service, const Unit *unit);

/* The path in a plain ConditionPathExists= on slurm.conf, or NULL if `condition` is any other. */
const char *condition_config_path(const Assignment *condition);

/* Finds a program as systemd does, if its path is not absolute. */
const char *service_program(const Service *service, const char *root);

/* 1 for a script, 0 for a binary, or why the file cannot be read. */
int program_is_script(const char *path);
