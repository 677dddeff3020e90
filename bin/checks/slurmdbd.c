/* From the controller: whether slurmdbd accepts this host. */

#include "checks.h"

static void host_judge(Node *node, const char *host, const Auth *auth, const Answer *answer, bool advisory) {
    uint16_t port = node->config->accounting_port;
    const char *peer = arena_printf("slurmdbd at %s", endpoint_format(host, port));
    Outcome outcome = answer->reply.outcome;

    if (outcome == OUTCOME_OK)
        node_passed(node, arena_printf("%s accepts this host's credential", peer));
    else if (outcome == OUTCOME_REJECTED || outcome == OUTCOME_CLOSED)
        auth_rejection(node, auth, peer, "the clocks differ, or it is older than this Slurm", advisory);
    else if (outcome == OUTCOME_DECLINED)
        FOUND(node, SLURMDBD_UNREACHABLE,
              arena_printf("%s accepts this host's credential, but answers: %s", peer,
                           answer->reply.node.reason),
              .advisory = advisory);
    else if (outcome == OUTCOME_NOT_SLURM)
        FOUND(node, NOT_SLURM,
              arena_printf("Something other than slurmdbd answers at %s", endpoint_format(host, port)),
              "Correct AccountingStorageHost or AccountingStoragePort.", .advisory = advisory);
    else if (outcome <= OUTCOME_SILENT)
        FOUND(
            node, SLURMDBD_UNREACHABLE,
            arena_printf("slurmdbd: %s", peer_absence(host, port, outcome, answer->error, &answer->address)),
            .advisory = advisory);
    else
        FOUND(node, UNVERIFIED, peer_obscurity(node, peer, answer->error));
}

void check_slurmdbd(Node *node) {
    const SlurmConfig *config = node->config;
    Auth auth = node->auth.kind == AUTH_MUNGE ? auth_munge(config->accounting_pass) : node->auth;
    size_t count = !*config->accounting_hosts[0] ? 0 : !*config->accounting_hosts[1] ? 1 : 2;
    Answer answers[2];

    if (count == 0 || config->tls) {
        node_skipped(node, count ? "The cluster uses TLS" : "The cluster has no slurmdbd");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Exchange exchange = {config->accounting_hosts[i],
                             config->accounting_port,
                             config->controllers.family,
                             {REQUEST_PERSISTENT, node->program.release, config->cluster},
                             &auth,
                             .owner = node_slurm_user(node)};
        const char *why;
        int r = exchange_run(&exchange, &answers[i], &why);

        if (r < 0) {
            auth_failure(node, &auth, r, why);
            return;
        }
        /* A backup does not listen while the primary works. */
        if (answers[i].reply.outcome == OUTCOME_OK)
            count = i + 1;
    }
    for (size_t i = 0; i < count; i++)
        host_judge(node, config->accounting_hosts[i], &auth, &answers[i],
                   answers[count - 1].reply.outcome == OUTCOME_OK);
}
