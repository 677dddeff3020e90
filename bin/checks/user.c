#include "base/user.h"
#include "base/step.h"
#include "checks.h"

static bool user_resolves(Node *node, const char *key, const char *name) {
    int r = *name ? user_lookup(name, &(const struct passwd *){0}) : 0;

    if (r == -ETIMEDOUT)
        FOUND(node, USER_UNKNOWN,
              arena_printf("The look-up of %s=%s does not answer within %d s", key, name,
                           (int)(step_patience() / SEC)),
              "See to the directory service, or add the user to /etc/passwd.");
    else if (r < 0) /* some releases take any number */
        FOUND(node, USER_UNKNOWN, arena_printf("%s=%s is not a user on this host", key, name),
              .advisory = text_to_number(name, INT32_MAX) >= 0);
    return r == 0;
}

void check_user(Node *node) {
    const SlurmConfig *config = node->config;

    if (user_resolves(node, "SlurmUser", config->slurm_user) &&
        user_resolves(node, "SlurmdUser", config->slurmd_user))
        node_passed(node, arena_printf("SlurmUser is %s", *config->slurm_user ? config->slurm_user : "root"));
}
