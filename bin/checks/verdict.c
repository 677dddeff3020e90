/* Puts what came of asking a controller, or another peer, into words. */

#include <inttypes.h>
#include <stdlib.h>

#include "checks.h"

#define SKEW_NOTICEABLE 5

const char *peer_absence(const char *host, uint16_t port, Outcome outcome, int error,
                         const Address *address) {
    const char *peer = endpoint_format(host, port);

    if (outcome == OUTCOME_UNRESOLVED)
        return arena_printf("%s does not resolve (%s)", host, lookup_strerror(error));
    if (!streq(host, address_format(address)))
        peer = arena_printf("%s (%s)", peer, address_format(address));
    if (outcome == OUTCOME_SILENT)
        return arena_printf("%s takes the connection but does not answer; it may be starting or overloaded",
                            peer);
    if (error == ANSWER_BROKEN_OFF)
        return arena_printf("%s breaks off its answer", peer);
    return arena_printf("Cannot connect to %s: %s", peer, strerror(-error));
}

const char *peer_obscurity(const Node *node, const char *peer, int error) {
    if (error == -EPERM)
        return arena_printf(
            "%s is on this host, but its port belongs to neither root nor %s, so it gets no credential", peer,
            node_slurm_user(node));
    return arena_printf("The answer of %s cannot be read%s", peer,
                        error == -EMSGSIZE ? arena_printf(": it is over %zu MiB", REPLY_SIZE_MAX / MIB) : "");
}

static void version_mismatch(Node *node, const char *peer, const Verdict *verdict, bool advisory) {
    const char *message =
        arena_printf("%s does not speak the protocol of this node's Slurm %s", peer, node->program.version);

    if (verdict->release)
        message = arena_printf("%s runs Slurm %s, which does not accept this node's %s", peer,
                               release_name(verdict->release), node->program.version);
    else if (verdict->outcome == OUTCOME_CLOSED)
        message = arena_printf(
            "%s hangs up without a word, so it is older than this node's Slurm %s (or has another "
            "AuthType, or is not Slurm)",
            peer, node->program.version);
    FOUND(node, VERSION_MISMATCH, message, .advisory = advisory);
}

static void clock_skew(Node *node, const char *peer, int64_t skew, bool advisory) {
    FOUND(
        node, CLOCK_SKEW,
        llabs(skew) < SKEW_NOTICEABLE
            ? arena_printf(
                  "%s accepts this node's key only in a credential that lives an hour, so the clocks differ",
                  peer)
            : arena_printf("The key is right, but the clock of %s is %lld s %s this node's", peer,
                           llabs(skew), skew > 0 ? "ahead of" : "behind"),
        .advisory = advisory);
}

/* `advisory`: another controller works, so this one matters only after a failover. */
static void verdict_report(Node *node, const Survey *survey, size_t index, bool advisory) {
    const Verdict *verdict = &survey->verdicts[index];
    const char *host = survey->endpoints->hosts[index],
               *peer = endpoint_format(host, survey->endpoints->port);

    switch (verdict->outcome) {
    case OUTCOME_UNRESOLVED:
    case OUTCOME_UNREACHABLE:
    case OUTCOME_SILENT:
        node_found(node, &(Finding){verdict->outcome == OUTCOME_UNRESOLVED ? CAUSE_CONTROLLER_UNRESOLVED
                                                                           : CAUSE_CONTROLLER_UNREACHABLE,
                                    peer_absence(host, survey->endpoints->port, verdict->outcome,
                                                 verdict->error, &verdict->address),
                                    .advisory = advisory});
        break;
    case OUTCOME_NOT_SLURM:
        FOUND(node, NOT_SLURM, arena_printf("What answers at %s does not speak Slurm's protocol", peer),
              .advisory = advisory);
        break;
    case OUTCOME_STANDBY:
        if (advisory)
            node_passed(node, arena_printf("%s accepts this node's credential, and stands by", peer));
        else
            FOUND(node, CONTROLLER_STANDBY,
                  arena_printf("%s is in standby, and no controller that is in charge answers", peer));
        break;
    case OUTCOME_CLOSED:
        /* That is how releases up to 24.05 reject a credential. Later ones say so. */
        if (node->program.release >= RELEASE_24_11)
            version_mismatch(node, peer, verdict, advisory);
        else
            auth_rejection(node, &survey->auth, peer,
                           "it runs an incompatible release, or the clocks are over an hour apart", advisory);
        break;
    case OUTCOME_WRONG_VERSION:
        version_mismatch(node, peer, verdict, advisory);
        break;
    case OUTCOME_REJECTED:
        auth_rejection(node, &survey->auth, peer, "the clocks are over an hour apart", advisory);
        break;
    case OUTCOME_SKEW:
        clock_skew(node, peer, verdict->skew, advisory);
        break;
    case OUTCOME_NO_CONFIGLESS:
        FOUND(node, CONFIGLESS_DISABLED, arena_printf("%s does not hand out its configuration", peer),
              .advisory = advisory);
        break;
    case OUTCOME_UNCLEAR:
        FOUND(node, UNVERIFIED, peer_obscurity(node, peer, verdict->error));
        break;
    case OUTCOME_TLS:
        FOUND(node, UNVERIFIED, arena_printf("%s requires TLS, so the key is not checked", peer));
        break;
    default:
        node_passed(node, arena_printf("%s accepts this node's credential%s", peer,
                                       verdict->code
                                           ? arena_printf(", but answers with error %" PRIu32, verdict->code)
                                           : ""));
    }
}

void survey_report(Node *node, const Survey *survey) {
    bool works = survey->verdicts[survey->best].outcome >= OUTCOME_UNCLEAR;

    verdict_report(node, survey, survey->best, false);
    for (size_t i = 0; node->order->purpose == PURPOSE_CHECK && i < survey->endpoints->count; i++)
        if (i != survey->best && survey->verdicts[i].expires)
            verdict_report(node, survey, i, works);
}
