#pragma once

/* The command lines of Slurm's daemons. */

#include "base/arena.h"
#include "slurm/release.h"

typedef enum Daemon {
    DAEMON_SLURMD,
    DAEMON_SACKD,
    DAEMON_SLURMCTLD,
    DAEMON_NONE,
} Daemon;

typedef struct Options {
    bool foreground; /* -D */
    bool systemd;    /* --systemd */
    bool no_daemon;  /* it prints something and exits, or is slurmd's script launcher */
    bool dynamic;    /* -Z or -F: the node need not be in slurm.conf */
    bool future;     /* -F: the controller picks the name */
    int verbosity;
    const char *conf_file;
    const char *conf_server;
    const char *node_name;
    const char *node_line; /* --conf: what follows a dynamic node's NodeName= */
    const char *log_file;
    const char *auth_info;
    const char *ca_cert_file;
    const char *key_file;
    const char *jwks_file;
} Options;

const char *daemon_name(Daemon daemon);

/* Goes by the file's name. Debian's real binaries end in "-wlm" and the like. */
Daemon daemon_from_path(const char *path);

/* `argv` starts with the program. An unknown release counts as the newest. */
Options options_parse(Daemon daemon, Release release, Strings argv);
