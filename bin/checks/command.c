/* Command=: a program of the site's that exits 0. */

#include <sys/wait.h>

#include "base/spawn.h"
#include "base/step.h"
#include "checks.h"

void gate_command(Node *node, const char *command) {
    Strings argv = {0};
    Buffer output;

    /* Arguments may hold secrets, and every user can read the status line. */
    syntax_split(command, ESCAPES_C, &argv);
    const char *program = argv.items[0];
    if (geteuid() != 0 && node->order->caller == CALLER_SHELL) {
        node_skipped(node, arena_printf("Only root runs %s", program));
        return;
    }

    int status = spawn_run(&(Spawn){.argv = argv.items}, &output);
    if (status == 0) {
        node_passed(node, arena_printf("%s succeeds", program));
        return;
    }
    if (status < 0 && status != -ETIMEDOUT) {
        FOUND(node, UNVERIFIED, arena_printf("Cannot run %s: %s", program, strerror(-status)));
        return;
    }

    const char *said = text_trim(output.data),
               *last_line = strrchr(said, '\n') ? strrchr(said, '\n') + 1 : said;
    const char *how = status < 0 ? arena_printf("does not finish within %d s", (int)(step_patience() / SEC))
                      : WIFEXITED(status) ? arena_printf("exits with status %d", WEXITSTATUS(status))
                                          : arena_printf("dies of signal %d", WTERMSIG(status));
    GATE_CLOSED(node, COMMAND_FAILED,
                arena_printf("%s %s%s%.200s", program, how, *said ? ": " : "", last_line));
}
