#pragma once

/* What slurm.conf means for one node. It holds no pointers, so that a worker without privileges can hand it
 * over and a file can keep it. */

#include "slurm/conf-syntax.h"
#include "slurm/endpoints.h"
#include "slurm/options.h"

#define CONFIG_PATH_MAX 512

typedef struct SlurmConfig {
    uint64_t fingerprint;
    int error; /* as from conf_read(); then only the next three are set */
    char problem[CONFIG_PATH_MAX];
    char unreadable[CONFIG_PATH_MAX];
    char includer[CONFIG_PATH_MAX];
    uint8_t partial; /* see ConfReader; any of the following may be overridden by what we could not read */

    char cluster[HOST_MAX];
    char auth_type[32]; /* without "auth/" */
    char auth_info[CONFIG_PATH_MAX];
    char slurm_user[64];
    char slurmd_user[64];
    uint8_t tls;
    uint8_t binds_to_hostname; /* NoInAddrAny */
    uint8_t logs_debug;

    char accounting_hosts[2][HOST_MAX]; /* "" without slurmdbd */
    char accounting_pass[CONFIG_PATH_MAX];
    uint16_t accounting_port;

    char node[HOST_MAX];      /* "" if slurmd would not find itself */
    char host_node[HOST_MAX]; /* what a slurmd without -N would be here, as far as that takes no look-up */
    uint8_t alias_lookup_hung;
    uint16_t port;
    uint8_t spool_per_node; /* the path has %n or %h */
    char spool[CONFIG_PATH_MAX];
    char log_file[CONFIG_PATH_MAX];
    char pid_file[CONFIG_PATH_MAX];
    char devices[2048]; /* one host list */

    Endpoints controllers;
} SlurmConfig;

typedef struct ConfigQuery {
    Daemon daemon;
    Release release;
    const Options *options;
    const char *hostname; /* in full */
} ConfigQuery;

/* Reads `path` from the disk, or slurm.conf from `fetched`, into a zeroed `config`. */
void config_read(const ConfigQuery *query, const char *path, const ConfFiles *fetched, SlurmConfig *config);

/* Makes a config safe to use that came from a worker which may have been subverted. */
void config_sanitize(SlurmConfig *config);

const char *hostname_short(const char *hostname);
