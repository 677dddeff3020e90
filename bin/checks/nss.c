#include "checks.h"

static bool nsswitch_uses_slurm(void) {
    Buffer text = {0};

    file_read("/etc/nsswitch.conf", MIB, &text);

    Strings lines = strings_split(text.data, "\n");
    LIST_FOREACH(line, lines) {
        Strings words = strings_split(arena_strndup(*line, strcspn(*line, "#")), ":" WHITESPACE);

        if (words.count > 0 && (streq(words.items[0], "passwd") || streq(words.items[0], "group")) &&
            strings_contain(words, "slurm"))
            return true;
    }
    return false;
}

void check_nss(Node *node) {
    if (node->config->logs_debug && nsswitch_uses_slurm())
        FOUND(node, NSS_SLURM_LOGGING,
              "/etc/nsswitch.conf uses nss_slurm while slurmd logs at a debug level, so each look-up logs "
              "REQUEST_GETPW "
              "or REQUEST_GETGR. That is local traffic, and involves neither munge nor the controller");
    else
        node_passed(node, "nss_slurm does not flood the log");
}
