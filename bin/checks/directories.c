#include "base/path.h"
#include "checks.h"

static bool parent_exists(Node *node, const char *key, const char *path, bool needed) {
    struct stat status;

    if (*path != '/')
        return true;

    const char *parent = path_parent(path_tidy(path));
    int r = file_stat(parent, &status);
    if (r == 0 && !S_ISDIR(status.st_mode))
        r = -ENOTDIR;
    if (r == 0 || r == -EACCES)
        return true;

    /* On a dead mount slurmd hangs, whatever it wanted there. */
    path_failure(node, parent, r,
                 (Finding){CAUSE_DIRECTORY_MISSING, arena_printf("The parent of %s, %s,", key, parent),
                           arena_printf("Run: mkdir -p %s", text_shell_quote(parent)),
                           .advisory = !needed && r != -ETIMEDOUT});
    return false;
}

/* slurmd makes the spool directory itself, but cannot where a link or a file is in the way. */
static bool spool_is_usable(Node *node, const char *spool) {
    struct stat status;
    int r = file_stat(spool, &status);

    if (r == 0 && !S_ISDIR(status.st_mode))
        r = -ENOTDIR;
    if (r == 0 || r == -EACCES || (r == -ENOENT && !path_follow(path_tidy(spool))))
        return true;
    path_failure(node, spool, r,
                 (Finding){CAUSE_DIRECTORY_MISSING, arena_printf("SlurmdSpoolDir, %s,", spool),
                           r == -ENOENT
                               ? arena_printf("Run: mkdir -p %s", text_shell_quote(path_resolve(spool)))
                               : NULL});
    return false;
}

/* A sandbox makes things read-only. A shell may be in one of its own, and "+" takes slurmd out of the unit's.
 */
static bool shares_mounts_with_slurmd(const Node *node) {
    struct stat own, init;

    if (node->order->caller != CALLER_SHELL)
        return !strchr(node->service.prefix, '+');
    return stat("/proc/self/ns/mnt", &own) == 0 && stat("/proc/1/ns/mnt", &init) == 0 &&
           own.st_ino == init.st_ino;
}

static bool spool_is_writable(Node *node, const char *spool) {
    const char *place = file_exists(spool) ? spool : path_parent(path_tidy(spool));

    if (!file_is_read_only(place) || !shares_mounts_with_slurmd(node))
        return true;
    path_failure(node, spool, -EROFS,
                 (Finding){CAUSE_DIRECTORY_MISSING, arena_printf("SlurmdSpoolDir, %s,", spool),
                           "Make its file system writable, or change SlurmdSpoolDir."});
    return false;
}

void check_directories(Node *node) {
    const SlurmConfig *config = node->config;

    /* Without a log or PID file, slurmd complains and runs on. */
    if (parent_exists(node, "SlurmdSpoolDir", config->spool, true) && spool_is_usable(node, config->spool) &&
        spool_is_writable(node, config->spool) &&
        parent_exists(node, "SlurmdLogFile", config->log_file, false) &&
        (node->options.systemd || parent_exists(node, "SlurmdPidFile", config->pid_file, false)))
        node_passed(node, arena_printf("The spool directory is %s", config->spool));
}
