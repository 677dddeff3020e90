#include "slurm/endpoints.h"

#include <netdb.h>
#include <resolv.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/step.h"
#include "base/text.h"

int endpoints_add(Endpoints *endpoints, const char *host) {
    if (endpoints->count == ENDPOINTS_MAX || !TEXT_COPY(endpoints->hosts[endpoints->count], host))
        return -E2BIG;
    endpoints->count++;
    return 0;
}

int endpoints_from_list(const char *list, Endpoints *endpoints) {
    Strings entries = strings_split(list, ",");

    endpoints->count = 0;
    LIST_FOREACH(entry, entries) {
        char *host = *entry + (**entry == '['), *close = strchr(host, ']');
        char *colon = strchr(close ?: host, ':');

        /* Of a range, and of anything else after the digits, slurmd takes the first number. */
        if (entry == entries.items)
            endpoints->port = colon ? (uint16_t)strtol(colon + 1, NULL, 10) : CONTROLLER_PORT;
        if (colon)
            *colon = '\0';
        if (close)
            *close = '\0';
        if (endpoints_add(endpoints, host) < 0)
            return -E2BIG;
    }
    return endpoints->count ? 0 : -ENOENT;
}

static int records_parse(const unsigned char *answer, int size, Endpoints *endpoints) {
    enum {
        PORT = 4,
        TARGET = 6
    };
    unsigned best = UINT16_MAX;
    ns_msg message;
    ns_rr record;

    if (ns_initparse(answer, size, &message) < 0)
        return -ENOENT;
    for (int i = 0; i < ns_msg_count(message, ns_s_an); i++) {
        char host[HOST_MAX];

        if (ns_parserr(&message, ns_s_an, i, &record) < 0 || ns_rr_type(record) != ns_t_srv ||
            ns_rr_rdlen(record) <= TARGET ||
            dn_expand(answer, answer + size, ns_rr_rdata(record) + TARGET, host, sizeof(host)) < 0)
            continue;
        if (endpoints_add(endpoints, host) < 0)
            return -E2BIG;

        /* All are asked at once, so priority only decides whose port counts. */
        if (ns_get16(ns_rr_rdata(record)) <= best) {
            best = ns_get16(ns_rr_rdata(record));
            endpoints->port = ns_get16(ns_rr_rdata(record) + PORT);
        }
    }

    /* Servers rotate their records, and that is no change. */
    qsort(endpoints->hosts, endpoints->count, HOST_MAX, (int (*)(const void *, const void *))strcmp);
    return endpoints->count ? 0 : -ENOENT;
}

int endpoints_from_srv(Endpoints *endpoints) {
    struct __res_state resolver = {0};
    unsigned char answer[NS_PACKETSZ];
    int size = -1, error = TRY_AGAIN;

    endpoints->count = 0;
    if (!step_begin(SRV_NAME))
        return -ETIMEDOUT;
    if (res_ninit(&resolver) == 0) {
        resolver.ndots = 2; /* try the search list first, as slurmd does from 25.11 */
        size = res_nsearch(&resolver, SRV_NAME, ns_c_in, ns_t_srv, answer, sizeof(answer));
        error = resolver.res_h_errno;
        res_nclose(&resolver);
    }
    step_end();
    if (size < 0)
        return error == TRY_AGAIN ? -EAGAIN : -ENOENT;
    return records_parse(answer, MIN(size, (int)sizeof(answer)), endpoints);
}

const char *endpoint_format(const char *host, uint16_t port) {
    return strchr(host, ':') ? arena_printf("[%s]:%u", host, port) : arena_printf("%s:%u", host, port);
}
