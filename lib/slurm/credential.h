#pragma once

#include "base/file.h"

#define MUNGE_SOCKET "/run/munge/munge.socket.2"
#define TTL_LONGEST 3600

/* The values are the plugins' numbers on the wire. */
typedef enum AuthKind {
    AUTH_MUNGE = 101,
    AUTH_SLURM = 103,
} AuthKind;

typedef struct Auth {
    AuthKind kind;
    const char *path; /* munged's socket, slurm.key or slurm.jwks */
    bool jwks;
    int ttl; /* seconds; 0 for the default */
} Auth;

/* munge as a value of AuthInfo or AccountingStoragePass configures it. */
Auth auth_munge(const char *auth_info);

/* Whether munged has its socket open. That it answers there, only a credential shows. */
bool munge_listens(const Auth *auth);

/* Makes a credential that carries `payload`. On failure `*text` says why, and the result is -ECONNREFUSED if
 * munged is not there, -ETIMEDOUT if it hangs, -EACCES, or -EINVAL for a key that cannot be used. */
int credential_make(const Auth *auth, unsigned release, Buffer payload, const char **text);
