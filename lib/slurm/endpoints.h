#pragma once

/* Where the controllers are. */

#include "base/macro.h"

#define CONTROLLER_PORT 6817
#define ENDPOINTS_MAX 16
#define HOST_MAX 256
#define SRV_NAME "_slurmctld._tcp"

typedef struct Endpoints {
    size_t count;
    uint16_t port; /* one for all, as in Slurm */
    int family;
    char hosts[ENDPOINTS_MAX][HOST_MAX];
} Endpoints;

/* Returns -E2BIG if there is no room. */
int endpoints_add(Endpoints *endpoints, const char *host);

/* From the value of --conf-server or SLURM_CONF_SERVER. */
int endpoints_from_list(const char *list, Endpoints *endpoints);

/* From DNS. Returns -ENOENT if there is no record, -EAGAIN if no server answers, or -ETIMEDOUT. */
int endpoints_from_srv(Endpoints *endpoints);

/* "host:port" or "[address]:port". */
const char *endpoint_format(const char *host, uint16_t port);
