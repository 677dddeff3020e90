/* Why munged is not there, or why its credentials are refused. */

#include "../munged.h"
#include "base/mounts.h"
#include "base/path.h"
#include "base/step.h"
#include "checks.h"

/* By ctime: a copy keeps its mtime, and a change of owner or mode counts. So does the mount that brings it.
 */
static usec_t change_time(const char *path) {
    struct stat status;

    if (file_stat(path, &status) < 0)
        return 0;

    const Mount *mount = *path == '/' ? mounts_holding(mounts_current(), path) : NULL;
    usec_t mounted = mount ? manager_mount_time(mount_unit_name(mount->path)) : 0;
    return MAX(timespec_usec(status.st_ctim), mounted);
}

static const Repair *repair_make(RepairKind kind, const Munged *munged, usec_t key_changed) {
    Repair *repair = arena_alloc(sizeof(*repair));

    *repair = (Repair){.kind = kind, .key_changed = key_changed};
    TEXT_COPY(repair->unit, munged->unit);
    return repair;
}

static Finding absence_explain(const Node *node, const Munged *munged, const char *absence) {
    usec_t key = change_time(munged->key), directory = change_time(path_parent(munged->key));
    usec_t changed = MAX(key, directory), tick = 10 * MSEC; /* file times come from a coarse clock */
    Finding finding = munged_judge_files(munged);
    UnitState state;

    if (finding.cause)
        return finding;
    manager_unit_state(munged->unit, &state);

    bool failed = streq(state.active, "failed");
    return (Finding){
        CAUSE_MUNGE_DOWN,
        arena_printf("%s; %s is %s%s", absence, munged->unit,
                     *state.active ? state.active : "in an unknown state",
                     key == 0 && geteuid() != 0 ? " (only root can examine its key)" : ""),
        arena_printf("Run: systemctl restart %s; journalctl -u %s", munged->unit, munged->unit),
        .repair = failed && changed + tick > state.start_began_wall
                      ? repair_make(REPAIR_START_MUNGE, munged, changed)
                      : NULL,
    };
}

void munge_failure(Node *node, const Auth *auth, int error, const char *why) {
    const char *absence = arena_printf("munged does not listen at %s (%s)", auth->path, why);
    Munged munged = munged_find(node, auth->path);
    Finding finding = {CAUSE_MUNGE_DOWN, absence};

    if (error == -ETIMEDOUT)
        finding = (Finding){CAUSE_MUNGE_HUNG, arena_printf("munged does not answer at %s within %d s",
                                                           auth->path, (int)(step_patience() / SEC))};
    else if (munged.unit)
        finding = absence_explain(node, &munged, absence);
    else if (node->configless && node->program.release >= RELEASE_23_11)
        finding.remedy =
            arena_printf("Start munged; or, if the cluster uses auth/slurm, copy slurm.key to %s.",
                         path_parent(node->config_path));

    /* Before 23.11 a slurmd with its own configuration runs without munged, and waits for it. */
    finding.survivable = !node->configless && node->program.release < RELEASE_23_11;
    node_found(node, &finding);
}

void munge_rejection(Node *node, const Auth *auth, const char *peer, const char *doubt, bool advisory) {
    Munged munged = munged_find(node, auth->path);
    struct stat socket;

    /* munged makes its socket right after it has read the key. */
    usec_t changed = munged.unit ? change_time(munged.key) : 0;
    if (changed && file_stat(auth->path, &socket) == 0 && changed > timespec_usec(socket.st_mtim) &&
        changed != node->memory->repaired_key) {
        /* A restart with a key that munged refuses would leave the node with no munged at all. */
        Finding obstacle = munged_judge_files(&munged);

        FOUND(node, MUNGE_KEY_STALE,
              arena_printf("%s rejects this node's munge key; %s changed at %s, after munged had read it",
                           peer, munged.key, time_format(changed / SEC)),
              obstacle.remedy ?: arena_printf("Run: systemctl restart %s", munged.unit), .advisory = advisory,
              .repair =
                  obstacle.cause || advisory ? NULL : repair_make(REPAIR_RESTART_MUNGE, &munged, changed));
        return;
    }
    FOUND(node, MUNGE_KEY_MISMATCH,
          arena_printf("%s rejects this node's munge key (or its munged is down, or %s)", peer, doubt),
          advisory || node->service.daemon == DAEMON_SLURMCTLD
              ? arena_printf("Give both hosts the same %s, and restart munge where it changed.",
                             munged.key ?: "munge key")
              : arena_printf("Copy the controller's %s here and restart munge.", munged.key ?: "munge key"),
          .advisory = advisory);
}
