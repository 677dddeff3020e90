#pragma once

#include "slurm/credential.h"

/* credential_make() for auth/slurm: a JSON web token, signed with slurm.key or a key of slurm.jwks. */
int token_make(const Auth *auth, unsigned release, Buffer payload, const char **text);
