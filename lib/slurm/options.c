#include "slurm/options.h"

#include <getopt.h>

#include "base/path.h"
#include "base/text.h"

enum {
    OPTION_OTHER = 0x100,
    OPTION_AUTH_INFO,
    OPTION_CA_CERT_FILE,
    OPTION_CONF,
    OPTION_CONF_SERVER,
    OPTION_JWKS_FILE,
    OPTION_KEY_FILE,
    OPTION_SYSTEMD,
};

static const struct {
    const char *name;
    const char *short_options;
} daemons[] = {
    [DAEMON_SLURMD] = {"slurmd", "bcCd:Df:F::GhL:Mn:N:svVZ"},
    [DAEMON_SACKD] = {"sackd", "Df:hv"},
    [DAEMON_SLURMCTLD] = {"slurmctld", "cDf:hiL:n:rRsvV"},
};

/* Those that we have no use for are here too: they take arguments, and decide which abbreviations work. */
static const struct {
    Daemon daemon; /* DAEMON_NONE: all */
    Release since;
    struct option option;
} long_options[] = {
    {DAEMON_NONE, 0, {"conf-server", required_argument, NULL, OPTION_CONF_SERVER}},
    {DAEMON_NONE, 0, {"systemd", no_argument, NULL, OPTION_SYSTEMD}},
    {DAEMON_NONE, 0, {"version", no_argument, NULL, 'V'}},
    {DAEMON_NONE, RELEASE_25_05, {"ca-cert-file", required_argument, NULL, OPTION_CA_CERT_FILE}},
    {DAEMON_SLURMD, RELEASE_22_05, {"conf", required_argument, NULL, OPTION_CONF}},
    {DAEMON_SLURMD, RELEASE_23_02, {"authinfo", required_argument, NULL, OPTION_AUTH_INFO}},
    {DAEMON_SLURMD, RELEASE_23_11, {"extra", required_argument, NULL, OPTION_OTHER}},
    {DAEMON_SLURMD, RELEASE_23_11, {"instance-id", required_argument, NULL, OPTION_OTHER}},
    {DAEMON_SLURMD, RELEASE_23_11, {"instance-type", required_argument, NULL, OPTION_OTHER}},
    {DAEMON_SLURMD, RELEASE_25_11, {"parameters", required_argument, NULL, OPTION_OTHER}},
    {DAEMON_SACKD, RELEASE_25_05, {"port", required_argument, NULL, OPTION_OTHER}},
    {DAEMON_SACKD, RELEASE_25_11, {"jwks-file", required_argument, NULL, OPTION_JWKS_FILE}},
    {DAEMON_SACKD, RELEASE_25_11, {"key-file", required_argument, NULL, OPTION_KEY_FILE}},
};

const char *daemon_name(Daemon daemon) {
    return daemons[daemon].name;
}

Daemon daemon_from_path(const char *path) {
    for (Daemon daemon = 0; daemon < DAEMON_NONE; daemon++) {
        const char *rest = text_after(path_name(path), daemons[daemon].name);

        if (rest && (!*rest || text_after(rest, "-wlm")))
            return daemon;
    }
    return DAEMON_NONE;
}

static void option_apply(Options *options, int option) {
    switch (option) {
    case 'D':
        options->foreground = true;
        break;
    case OPTION_SYSTEMD:
        options->systemd = true;
        break;
    case 'C':
    case 'G':
    case 'h':
    case 'V':
        options->no_daemon = true;
        break;
    case 'F':
    case 'Z':
        options->dynamic = true;
        options->future = option == 'F';
        break;
    case 'v':
        options->verbosity++;
        break;
    case 'f':
        options->conf_file = optarg;
        break;
    case OPTION_CONF:
        options->node_line = optarg;
        break;
    case OPTION_CONF_SERVER:
        options->conf_server = optarg;
        break;
    case 'N':
        options->node_name = optarg;
        break;
    case 'L':
        options->log_file = optarg;
        break;
    case OPTION_AUTH_INFO:
        options->auth_info = optarg;
        break;
    case OPTION_CA_CERT_FILE:
        options->ca_cert_file = optarg;
        break;
    case OPTION_KEY_FILE:
        options->key_file = optarg;
        break;
    case OPTION_JWKS_FILE:
        options->jwks_file = optarg;
        break;
    default:
        break;
    }
}

Options options_parse(Daemon daemon, Release release, Strings argv) {
    struct option table[ELEMENTSOF(long_options) + 1] = {0}, *end = table;
    Options options = {.no_daemon = argv.count > 1 && streq(argv.items[1], "slurm_script_launcher")};

    if (argv.count < 2 || options.no_daemon)
        return options;
    for (size_t i = 0; i < ELEMENTSOF(long_options); i++)
        if ((long_options[i].daemon == daemon || long_options[i].daemon == DAEMON_NONE) &&
            (release == RELEASE_UNKNOWN || release >= long_options[i].since))
            *end++ = long_options[i].option;

    /* With the "-", getopt leaves other words in place. Moving them takes quadratic time. */
    const char *letters = arena_printf("-%s", daemons[daemon].short_options);
    optind = 0;
    opterr = 0;
    for (int option; (option = getopt_long((int)argv.count, argv.items, letters, table, NULL)) > 0;)
        option_apply(&options, option);
    return options;
}
