#include <pwd.h>

#include "base/step.h"
#include "base/watch.h"
#include "checks.h"

/* As in Slurm: a name, or else a number that belongs to a user. */
static bool user_resolves(Node *node, const char *key, const char *name) {
    long number = text_to_number(name, INT32_MAX);

    if (!*name)
        return true;
    if (!step_begin(arena_printf("user %s", name))) {
        FOUND(node, USER_UNKNOWN,
              arena_printf("The look-up of %s=%s does not answer within %d s", key, name,
                           (int)(step_patience() / SEC)),
              "See to the directory service, or add the user to /etc/passwd.");
        return false;
    }

    bool found = getpwnam(name) || (number >= 0 && getpwuid(number));
    step_end();

    /* Some releases take any number. */
    if (!found)
        FOUND(node, USER_UNKNOWN, arena_printf("%s=%s is not a user on this host", key, name),
              .advisory = number >= 0);
    return found;
}

void check_user(Node *node) {
    const SlurmConfig *config = node->config;

    watch_path("/etc/passwd");
    if (user_resolves(node, "SlurmUser", config->slurm_user) &&
        user_resolves(node, "SlurmdUser", config->slurmd_user))
        node_passed(node, arena_printf("SlurmUser is %s", *config->slurm_user ? config->slurm_user : "root"));
}
