/* Why munged is not there, or why its credentials are refused. */

#include <getopt.h>
#include <pwd.h>

#include "base/path.h"
#include "base/step.h"
#include "checks.h"
#include "systemd/environment.h"

#define KEY_SIZE_MIN 32

/* How the unit that should serve a socket runs munged. */
typedef struct Munged {
    const char *unit; /* NULL if there is none; then nothing else is set */
    const char *user;
    const char *key;
    const char *log_file;
    const char *seed_file;
    bool force; /* it overlooks owners and modes */
} Munged;

static const char *munged_options(Strings argv, Munged *munged) {
    static const struct option table[] = {
        {"socket", required_argument, NULL, 'S'},    {"key-file", required_argument, NULL, 'k'},
        {"log-file", required_argument, NULL, 'l'},  {"syslog", no_argument, NULL, 'F'},
        {"seed-file", required_argument, NULL, 'e'}, {"foreground", no_argument, NULL, 'F'},
        {"force", no_argument, NULL, 'f'},           {0},
    };
    const char *socket = MUNGE_SOCKET;
    bool logs_elsewhere = false;

    optind = opterr = 0;
    for (int option; (option = getopt_long((int)argv.count, argv.items, "S:fFMv", table, NULL)) > 0;) {
        const char **value = option == 'S'   ? &socket
                             : option == 'k' ? &munged->key
                             : option == 'l' ? &munged->log_file
                             : option == 'e' ? &munged->seed_file
                                             : NULL;

        if (value)
            *value = optarg;
        munged->force = munged->force || option == 'f';
        logs_elsewhere = logs_elsewhere || option == 'F';
    }
    if (logs_elsewhere)
        munged->log_file = NULL;
    return socket;
}

static Munged munged_find(const Node *node, const char *socket) {
    Munged munged = {munge_unit_name(&node->unit_path), .key = "/etc/munge/munge.key",
                     .log_file = "/var/log/munge/munged.log", .seed_file = "/var/lib/munge/munged.seed"};
    Strings environment = {0};
    Unit unit;

    if (unit_load(&node->unit_path, munged.unit, &unit) < 0)
        return (Munged){0};
    munged.user = unit_value(&unit, "Service", "User") ?: "root";
    environment_of_unit(&unit, manager_version, &environment, &(const char *){0});

    Strings argv = environment_expand(environment, service_from_unit(&unit).words);
    bool serves = argv.count > 0 && streq(path_resolve(munged_options(argv, &munged)), path_resolve(socket));
    return serves ? munged : (Munged){0};
}

bool munge_is_installed(const Node *node) {
    return munged_find(node, MUNGE_SOCKET).unit;
}

static const struct passwd *user_find(const char *name) {
    const struct passwd *entry = NULL;

    if (step_begin(arena_printf("user %s", name))) {
        entry = getpwnam(name);
        step_end();
    }
    return entry;
}

static Finding permissions(const char *path, const char *problem, const char *command) {
    return (Finding){CAUSE_MUNGE_KEY_PERMISSIONS,
                     arena_printf("munged refuses to start, since %s %s", path, problem),
                     arena_printf("Run: %s %s && systemctl restart munge", command, text_shell_quote(path))};
}

/* munged examines every directory above its files. */
static Finding directories_judge(const char *file, const Munged *munged, const struct passwd *user,
                                 bool is_log) {
    const char *first = path_resolve(path_parent(file));
    struct stat status;

    for (const char *path = first; file_stat(path, &status) == 0; path = path_parent(path)) {
        mode_t open_to =
            status.st_mode & S_ISVTX ? 0 : status.st_mode & (is_log ? S_IWOTH : S_IWGRP | S_IWOTH);
        mode_t may_enter = status.st_uid == user->pw_uid   ? S_IXUSR
                           : status.st_gid == user->pw_gid ? S_IXGRP
                                                           : S_IXOTH;
        const char *chown =
            path == first ? arena_printf("chown %s:", text_shell_quote(munged->user)) : "chown root";

        if (!munged->force && status.st_uid != 0 && status.st_uid != user->pw_uid)
            return permissions(path, arena_printf("belongs to UID %u", status.st_uid), chown);
        if (!munged->force && open_to)
            return permissions(path, arena_printf("has mode %04o", status.st_mode & 07777), "chmod go-w");
        if (user->pw_uid != 0 && !(status.st_mode & may_enter))
            return permissions(path,
                               arena_printf("is closed to %s (owner UID %u, mode %04o)", munged->user,
                                            status.st_uid, status.st_mode & 07777),
                               status.st_uid == user->pw_uid ? "chmod u+x"
                               : path == first               ? chown
                                                             : "chmod a+x");
        if (streq(path, "/") || *path != '/')
            break;
    }
    return (Finding){0};
}

static Finding key_judge(const Munged *munged, const struct passwd *user) {
    const char *key = munged->key, *owner = text_shell_quote(munged->user);
    struct stat status;
    int r = file_stat(key, &status);

    if (r == -EACCES)
        return (Finding){0};
    if (r < 0 || !S_ISREG(status.st_mode) || status.st_size < KEY_SIZE_MIN)
        return (Finding){
            CAUSE_MUNGE_KEY_MISSING,
            arena_printf("munged cannot start, since %s %s", key,
                         r == -ENOENT ? "does not exist"
                         : r < 0      ? arena_printf("cannot be reached: %s", file_strerror(r))
                                      : "is not a file of at least 32 bytes"),
            arena_printf("Copy the controller's munge.key here, then run: install -o %s -m 0400 munge.key %s",
                         owner, text_shell_quote(key))};
    if (munged->force)
        return (Finding){0};
    if (path_follow(key))
        return permissions(
            key, "is a symbolic link",
            arena_printf("install -o %s -m 0400 %s", owner, text_shell_quote(path_resolve(key))));
    if (status.st_uid != user->pw_uid)
        return permissions(key, arena_printf("belongs to UID %u and not to %s", status.st_uid, munged->user),
                           arena_printf("chown %s:", owner));
    if (status.st_mode & (S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH) || !(status.st_mode & S_IRUSR))
        return permissions(key, arena_printf("has mode %04o", status.st_mode & 07777), "chmod 0400");
    return (Finding){0};
}

/* What in munged's files keeps it from starting. Without a cause if nothing does. */
static Finding files_judge(const Munged *munged) {
    const struct passwd *user = user_find(munged->user);

    if (!user)
        return (Finding){0};

    Finding finding = key_judge(munged, user);
    if (!finding.cause)
        finding = directories_judge(munged->key, munged, user, false);
    if (!finding.cause && munged->log_file)
        finding = directories_judge(munged->log_file, munged, user, true);
    if (!finding.cause)
        finding = directories_judge(munged->seed_file, munged, user, false);
    return finding;
}

/* By ctime: a copy keeps its mtime, and a change of owner or mode counts. */
static usec_t change_time(const char *path) {
    struct stat status;

    return file_stat(path, &status) == 0 ? timespec_usec(status.st_ctim) : 0;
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
    Finding finding = files_judge(munged);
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
        Finding obstacle = files_judge(&munged);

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
