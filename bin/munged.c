#include "munged.h"

#include <getopt.h>

#include "base/path.h"
#include "base/user.h"
#include "slurm/munge-unit.h"
#include "systemd/environment.h"

#define KEY_SIZE_MIN 32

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

Munged munged_find(const Node *node, const char *socket) {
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

Finding munged_judge_files(const Munged *munged) {
    const struct passwd *user;

    if (user_lookup(munged->user, &user) < 0)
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
