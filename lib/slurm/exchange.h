#pragma once

/* One request to one daemon, made in a worker that gives up its privileges before it reads the reply. */

#include "base/address.h"
#include "base/worker.h"
#include "slurm/config.h"
#include "slurm/reply.h"

typedef struct Exchange {
    const char *host;
    uint16_t port;
    int family;
    Request request;
    const Auth *auth;
    bool only_if_in_control;   /* ask that first, and leave a standby alone */
    const ConfigQuery *config; /* for REQUEST_CONFIG */
    usec_t retry_until;        /* while connecting fails, keep trying until then */
    usec_t retry_pause;
    const char *owner; /* who besides root may have the port if it is on this host; NULL if that is settled */
} Exchange;

/* The error of an unreachable peer that had begun to answer. */
#define ANSWER_BROKEN_OFF (-ENODATA)

typedef struct Answer {
    Reply reply;
    int error; /* unresolved: as from address_lookup(); unreachable or unclear: a negative errno */
    Address address;
    usec_t lookup_time;
} Answer;

/* Fails as credential_make() does, or for lack of resources; `*why` then says more. */
int exchange_start(const Exchange *exchange, Worker *worker, const char **why);

/* Call once the worker no longer runs. `config` is set only by a successful REQUEST_CONFIG. */
void exchange_finish(Worker *worker, Answer *answer, SlurmConfig *config);

/* Both in one. */
int exchange_run(const Exchange *exchange, Answer *answer, const char **why);
