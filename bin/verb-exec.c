/* ExecStart=, where the unit would let its daemon fork: keeps it in the foreground, so that systemd has hold
 * of it through every reconfigure. The choice is made only now, since the options can change without a
 * reload. */

#include <stdio.h>
#include <stdlib.h>

#include "base/step.h"
#include "base/worker.h"
#include "slurm/program.h"
#include "slurm/service.h"
#include "verbs.h"

#define EXIT_EXEC 203 /* as systemd's own */

static void inspect(void *program, const void *query) {
    program_inspect(query, program);
}

/* With --systemd a slurmd survives a reconfigure that fails, but it writes no PID file. */
static Strings flags_choose(Daemon daemon, const Program *program, const Options *options, bool pid_file) {
    if (program->script || options->foreground || options->systemd || options->no_daemon)
        return (Strings){0};
    if (program->release >= RELEASE_23_11 && getenv("NOTIFY_SOCKET") && !pid_file)
        return strings_split("--systemd", " ");

    /* -s keeps the working directory of a slurmd that forks, where its core files go. */
    return strings_split(daemon == DAEMON_SLURMD && program->release >= RELEASE_21_08 ? "-D -s" : "-D", " ");
}

int verb_exec(const Arguments *arguments) {
    Strings given = {0}, argv = {0};
    Program program = {0};

    for (char **word = arguments->operands; *word; word++)
        LIST_APPEND(given, *word);

    const char *path = service_program(&(Service){.words = given}, "");
    Daemon daemon = daemon_from_path(path);
    LIST_APPEND(argv, *arguments->operands);
    if (daemon != DAEMON_NONE) {
        ProgramQuery query = {daemon, path, getenv("LD_LIBRARY_PATH")};

        worker_run(inspect, &query, &program, sizeof(program), 2 * STEP_PATIENCE);

        workers_reap();

        Options options = options_parse(daemon, program.release, given);
        Strings flags = flags_choose(daemon, &program, &options, arguments->pid_file);
        LIST_FOREACH(flag, flags)
            LIST_APPEND(argv, *flag);
    }
    for (size_t i = 1; i < given.count; i++)
        LIST_APPEND(argv, given.items[i]);

    execv(path, argv.items);
    fprintf(stderr, "Cannot run %s: %s\n", path, strerror(errno));
    return EXIT_EXEC;
}
