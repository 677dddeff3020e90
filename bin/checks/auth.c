/* Which kind of credential the daemon would use, and whether it can make one. */

#include "../munged.h"
#include "base/path.h"
#include "base/user.h"
#include "checks.h"
#include "systemd/environment.h"

static const char *key_path(const Node *node, const char *variable, const char *option, const char *name) {
    return environment_get(node->environment, variable) ?: option ?: path_join(path_parent(node->config_path), name);
}

static Auth auth_slurm(const Node *node) {
    const char *jwks = key_path(node, "SLURM_SACK_JWKS", node->options.jwks_file, "slurm.jwks");
    bool has_jwks = node->program.release >= RELEASE_24_05 && file_exists(jwks);

    return (Auth){
        .kind = AUTH_SLURM,
        .path = has_jwks ? jwks : key_path(node, "SLURM_SACK_KEY", node->options.key_file, "slurm.key"),
        .jwks = has_jwks,
        .ttl = auth_munge(node->config ? node->config->auth_info : NULL).ttl,
    };
}

/* Returns the name of the plugin; for the two that we can use, also sets node->auth. */
static const char *auth_choose(Node *node) {
    const SlurmConfig *local = node->configless ? NULL : node->config;

    if (node->config_path && node->program.release >= RELEASE_23_11) {
        bool forced = environment_get(node->environment, "SLURM_SACK_KEY") || node->options.key_file ||
                      environment_get(node->environment, "SLURM_SACK_JWKS") || node->options.jwks_file;

        /* A configless daemon goes by whether there is a key. */
        if (forced || !local || streq(local->auth_type, "slurm")) {
            node->auth = auth_slurm(node);
            if (forced || local || node->auth.jwks || file_exists(node->auth.path))
                return "slurm";
        }
    }
    node->auth = auth_munge(local ? local->auth_info : node->options.auth_info);
    return environment_get(node->environment, "SLURM_JWT") ? "jwt" : local ? local->auth_type : "munge";
}

Auth auth_for_rpc(const Node *node) {
    return node->auth.kind == AUTH_MUNGE && node->config ? auth_munge(node->config->auth_info) : node->auth;
}

void auth_failure(Node *node, const Auth *auth, int error, const char *why) {
    if (error == -EACCES && geteuid() != 0 && node->order->caller == CALLER_SHELL)
        node_skipped(node, arena_printf("Only root can use %s", auth->path));
    else if (error == -EAGAIN || error == -ENOMEM || error == -EMFILE || error == -ENFILE)
        FOUND(node, UNVERIFIED, arena_printf("Cannot make a request: %s", why));
    else if (auth->kind == AUTH_MUNGE)
        munge_failure(node, auth, error, why);
    else if (error == -EACCES)
        FOUND(node, SLURM_KEY_PERMISSIONS,
              arena_printf("%s cannot read %s", daemon_name(node->service.daemon), auth->path),
              arena_printf("Run: chown %s %s",
                           text_shell_quote(unit_value(&node->unit, "Service", "User") ?: "root"),
                           text_shell_quote(auth->path)));
    else
        FOUND(node, SLURM_KEY_MISSING, arena_printf("%s cannot be used: %s", auth->path, why));
}

void auth_rejection(Node *node, const Auth *auth, const char *peer, const char *doubt, bool advisory) {
    if (auth->kind == AUTH_MUNGE)
        munge_rejection(node, auth, peer, doubt, advisory);
    else
        FOUND(node, SLURM_KEY_MISMATCH,
              arena_printf("%s rejects this node's %s (or it uses munge, or %s)", peer, auth->path, doubt),
              arena_printf("Copy the controller's %s here; on a cluster that uses munge, remove it.",
                           path_name(auth->path)),
              .advisory = advisory);
}

/* Root reads any key, but the daemon may run as another user. An ACL shows in the group's bits. */
static bool is_closed_to_daemon(const Node *node, const struct stat *key) {
    const char *name = unit_value(&node->unit, "Service", "User");
    const struct passwd *user;

    return geteuid() == 0 && name && !unit_value(&node->unit, "Service", "AmbientCapabilities") &&
           !strpbrk(node->service.prefix, "+!") && !(key->st_mode & (S_IRGRP | S_IROTH)) &&
           user_lookup(name, &user) == 0 && user->pw_uid != 0 && user->pw_uid != key->st_uid;
}

static bool key_is_usable(Node *node, const Auth *auth) {
    struct stat status;
    int r = file_stat(auth->path, &status);

    if (r == 0 && is_closed_to_daemon(node, &status) && !node_daemon(node))
        r = -EACCES;
    if (r == -EACCES)
        auth_failure(node, auth, r, strerror(-r));
    else if (r < 0)
        path_failure(node, auth->path, r, (Finding){CAUSE_SLURM_KEY_MISSING, auth->path});
    else if (status.st_mode & S_IRWXO)
        FOUND(node, SLURM_KEY_PERMISSIONS,
              arena_printf("%s has mode %04o", auth->path, status.st_mode & 07777),
              arena_printf("Run: chmod 600 %s", text_shell_quote(auth->path)));
    return r == 0 && !(status.st_mode & S_IRWXO);
}

void check_auth(Node *node) {
    const char *plugin = auth_choose(node), *text;
    const Auth *auth = &node->auth;

    if (!streq(plugin, "munge") && !streq(plugin, "slurm")) {
        FOUND(node, UNVERIFIED,
              arena_printf("The controller is not checked, since we cannot use auth/%s", plugin));
        return;
    }

    /* Without a configuration munge is a guess, and worth a word only where it is installed. */
    bool guessed = !(node->known & FACT_SOURCE) && auth->kind == AUTH_MUNGE;
    if (guessed && !munged_find(node, MUNGE_SOCKET).unit) {
        node_skipped(node, "Needs a source of configuration");
        return;
    }
    node->guessing = node->guessing || guessed;

    if (auth->kind == AUTH_SLURM && !key_is_usable(node, auth))
        return;

    /* The first request of a start tests munged just as well, and a healthy boot is spared one credential. */
    bool request_follows = node->order->purpose == PURPOSE_START && !guessed && !node_uses_tls(node) &&
                           !node->memory->contact.fingerprint;
    int r = request_follows && auth->kind == AUTH_MUNGE && munge_listens(auth)
                ? 0
                : credential_make(auth, node->program.release, (Buffer){0}, &text);
    if (r < 0) {
        auth_failure(node, auth, r, text);
        return;
    }
    node->known |= FACT_AUTH;
    node_passed(node, arena_printf(auth->kind == AUTH_MUNGE ? "munged listens at %s"
                                                            : "Credentials are signed with %s",
                                   auth->path));
}
