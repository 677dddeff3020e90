#include "slurm/credential.h"

#include <munge.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <stdlib.h>

#include "base/step.h"
#include "base/text.h"
#include "base/watch.h"
#include "slurm/conf-syntax.h"
#include "slurm/token.h"

Auth auth_munge(const char *auth_info) {
    const char *bare = is_empty(auth_info) || strchr(auth_info, '=') ? NULL : auth_info;
    long ttl = text_to_number(conf_option(auth_info, "ttl"), INT_MAX);

    return (Auth){
        .kind = AUTH_MUNGE,
        .path = conf_option(auth_info, "socket") ?: bare ?: MUNGE_SOCKET,
        .ttl = (int)MAX(ttl, 0),
    };
}

/* libmunge takes over two seconds to give up on a socket that a killed munged left behind. A connection of
 * the wrong type tells at once, and a live munged never sees it. */
static int socket_probe(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    CLOSES int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    TEXT_COPY(address.sun_path, path);
    return connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 || errno == EPROTOTYPE ? 0 : -errno;
}

bool munge_listens(const Auth *auth) {
    if (!file_step_begin(auth->path))
        return false;

    int r = socket_probe(auth->path);
    step_end();
    return r == 0;
}

static int munge_ask(const Auth *auth, Buffer payload, const char **text) {
    usec_t started = now();
    char *credential = NULL;
    int r = socket_probe(auth->path);

    if (r < 0) {
        *text = strerror(-r);
        return r == -EACCES ? r : -ECONNREFUSED;
    }

    munge_ctx_t context = munge_ctx_create();
    if (!context)
        abort();
    munge_ctx_set(context, MUNGE_OPT_SOCKET, auth->path);
    munge_ctx_set(context, MUNGE_OPT_TTL, auth->ttl);
    munge_err_t error = munge_encode(&credential, context, payload.data, (int)payload.size);
    *text = arena_strdup(error ? munge_ctx_strerror(context) ?: munge_strerror(error) : credential);
    free(credential);
    munge_ctx_destroy(context);
    return !error ? 0 : now() - started > 5 * SEC ? -ETIMEDOUT : -ECONNREFUSED;
}

int credential_make(const Auth *auth, unsigned release, Buffer payload, const char **text) {
    if (auth->kind == AUTH_SLURM)
        return token_make(auth, release, payload, text);

    *text = "no answer";
    if (!step_begin(arena_printf("munged at %s", auth->path)))
        return -ETIMEDOUT;
    watch_path(auth->path);

    int r = munge_ask(auth, payload, text);
    step_end();
    return r;
}
