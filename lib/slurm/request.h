#pragma once

/* The requests that we send in Slurm's own protocol. None of them changes anything. */

#include "slurm/credential.h"
#include "slurm/release.h"

typedef enum MessageType {
    REPLY_PERSISTENT = 1433,
    REPLY_NODE = 2008,
    REQUEST_CONFIG = 2015,
    REPLY_CONFIG = 2016,
    REQUEST_NODE = 2040,
    REQUEST_CONTROL = 2053, /* the only one that a standby controller answers without logging an error */
    REPLY_CONTROL = 2054,
    REQUEST_SLURMD_STATUS = 5024,
    REPLY_SLURMD_STATUS = 5025,
    REQUEST_PERSISTENT = 6500, /* to slurmdbd */
    REPLY_CODE = 8001,
} MessageType;

typedef struct Request {
    MessageType type;
    Release release;
    const char *name; /* of the node, or for slurmdbd of the cluster */
    bool for_slurmd;  /* ask for slurmd's files and not a client's, which only root may */
} Request;

/* Builds the frame, with a new credential that is bound to it. Fails as credential_make() does. */
int request_build(const Request *request, const Auth *auth, Buffer *frame, const char **why);
