#include "survey.h"

#include "base/step.h"

#define CLOCK_GRAIN (10 * SEC)

/* A set of controllers. */
typedef uint32_t Targets;

static bool is_rejection(Outcome outcome) {
    return outcome == OUTCOME_REJECTED || outcome == OUTCOME_CLOSED;
}

/* Whether asking again costs the controller next to nothing. */
static bool is_cheap(const Verdict *verdict) {
    return (verdict->outcome <= OUTCOME_SILENT && verdict->error != ANSWER_BROKEN_OFF) ||
           verdict->outcome == OUTCOME_STANDBY;
}

/* Everything on this node that an answer can depend on. */
static uint64_t fingerprint(const Survey *survey) {
    const int64_t numbers[] = {survey->endpoints->port, survey->request.release, survey->auth.ttl,
                               (clock_read(CLOCK_REALTIME) - now()) / CLOCK_GRAIN};
    uint64_t hash = HASH_VALUE(0, numbers);

    for (size_t i = 0; i < survey->endpoints->count; i++)
        hash = hash_text(hash, survey->endpoints->hosts[i]);
    return file_fingerprint(file_fingerprint(file_fingerprint(hash, survey->auth.path), "/etc/hosts"),
                            "/etc/resolv.conf");
}

static bool verdict_stands(const Node *node, const Survey *survey, const Verdict *verdict) {
    if (now() >= verdict->expires)
        return false;
    if (verdict->outcome >= OUTCOME_DECLINED)
        return node->order->purpose == PURPOSE_START && survey->request.type != REQUEST_CONFIG;
    return !is_cheap(verdict) || (!node->order->on_controller && node->order->purpose != PURPOSE_CHECK);
}

/* Until when to keep trying controllers that were not there last time either. */
static usec_t retry_end(const Node *node, const Survey *survey, Targets targets) {
    /* The credential is made beforehand, and must be good when one answers. Slurm's last a minute, munge's
     * five. */
    usec_t lifetime = survey->auth.ttl                  ? survey->auth.ttl * SEC
                      : survey->auth.kind == AUTH_SLURM ? MINUTE
                                                        : 5 * MINUTE;
    usec_t end = now() + MIN(lifetime / 5, MINUTE);

    for (size_t i = 0; i < survey->endpoints->count; i++) {
        const Verdict *verdict = &survey->verdicts[i];

        if (!node->order->on_controller || !verdict->expires)
            return 0;
        if (!(targets & 1U << i))
            end = MIN(end, verdict->expires);
        else if (verdict->outcome == OUTCOME_SILENT || verdict->error == LOOKUP_TIMED_OUT)
            end = MIN(end, now() + step_patience()); /* that one may keep the round going for so long */
        else if (verdict->outcome != OUTCOME_UNREACHABLE)
            end = MIN(end, now() + 2 * node->order->pause);
    }
    return end;
}

static Verdict verdict_from(const Node *node, const Answer *answer) {
    const Reply *reply = &answer->reply;

    return (Verdict){now() + node->order->calm,
                     reply->outcome,
                     reply->code,
                     reply->release,
                     answer->error,
                     answer->address,
                     reply->node.controller_time ? reply->node.controller_time - time(NULL) : 0};
}

/* Puts `exchange` to the targets together. The verdicts of those that were cut short are left as they are. */
static int round_run(Node *node, Survey *survey, Exchange exchange, Targets targets, Verdict *verdicts) {
    const Endpoints *endpoints = survey->endpoints;
    Contact *contact = &node->memory->contact;
    Worker workers[ENDPOINTS_MAX] = {0};
    int r = 0;

    for (size_t i = 0; i < endpoints->count && r == 0; i++) {
        exchange.host = endpoints->hosts[i];
        if (targets & 1U << i)
            r = exchange_start(&exchange, &workers[i], &survey->why);
    }

    /* While the answer is on its way, do the slowest thing that a start is likely to need next. */
    if (node->order->purpose == PURPOSE_START && !node->order->on_controller &&
        node->service.daemon == DAEMON_SLURMD)
        node_census(node);

    for (size_t i; r == 0 && (i = worker_wait_any(workers, endpoints->count)) < endpoints->count;) {
        Outcome before = verdicts[i].outcome;
        Answer answer;

        exchange_finish(&workers[i], &answer, &contact->config);
        verdicts[i] = verdict_from(node, &answer);

        bool accepted = answer.reply.outcome >= OUTCOME_DECLINED && verdicts == survey->verdicts;
        if (accepted && (!survey->fresh || answer.reply.outcome == OUTCOME_OK)) {
            survey->fresh = true;
            survey->answer = answer;
        }
        if (answer.reply.outcome == OUTCOME_OK && exchange.request.type == REQUEST_CONFIG)
            contact->config_fetched = now();

        /* One good answer is all that slurmd needs, and news must not wait for those that keep trying. */
        bool asks_all = node->order->purpose == PURPOSE_CHECK && exchange.request.type != REQUEST_CONFIG;
        if ((accepted && !asks_all) || (exchange.retry_until && answer.reply.outcome != before))
            break;
    }
    for (size_t i = 0; i < endpoints->count; i++)
        worker_stop(&workers[i], NULL);
    return r;
}

static Targets rejecting(const Survey *survey, const Verdict *verdicts, Targets among) {
    Targets targets = 0;

    for (size_t i = 0; i < survey->endpoints->count; i++)
        if (verdicts[i].expires && is_rejection(verdicts[i].outcome))
            targets |= 1U << i;
    return targets & among;
}

/* A wrong key and a wrong clock get the same reply. A harmless query that lives for an hour tells them apart.
 */
static int ask(Node *node, Survey *survey, Targets targets) {
    const Endpoints *endpoints = survey->endpoints;
    ConfigQuery query = node_config_query(node);
    Auth lasting = survey->auth;
    Verdict lenient[ENDPOINTS_MAX] = {0};
    Exchange real = {NULL,
                     endpoints->port,
                     endpoints->family,
                     survey->request,
                     &survey->auth,
                     endpoints->count > 1,
                     &query,
                     retry_end(node, survey, targets),
                     node->order->pause};
    real.owner = node_slurm_user(node);

    Exchange harmless = real;

    lasting.ttl = TTL_LONGEST;
    harmless.auth = &lasting;
    harmless.request.type = REQUEST_NODE;
    harmless.retry_until = 0;

    /* Where the key was rejected before, that query comes first, so that it is offered only once. */
    Targets suspects = rejecting(survey, survey->verdicts, targets);
    int r = round_run(node, survey, harmless, suspects, lenient);
    Targets hopeless = rejecting(survey, lenient, suspects);
    if (r == 0)
        r = round_run(node, survey, real, targets & ~hopeless, survey->verdicts);

    Targets rejected = rejecting(survey, survey->verdicts, targets);
    if (r == 0 && (!survey->fresh || node->order->purpose == PURPOSE_CHECK))
        r = round_run(node, survey, harmless, rejected & ~suspects, lenient);

    for (size_t i = 0; i < endpoints->count; i++)
        if (rejected & 1U << i && lenient[i].expires) {
            survey->verdicts[i] = lenient[i];
            if (lenient[i].outcome >= OUTCOME_DECLINED || lenient[i].outcome == OUTCOME_STANDBY)
                survey->verdicts[i].outcome = OUTCOME_SKEW;
        }
    return r;
}

int survey_run(Node *node, Survey *survey) {
    Contact *contact = &node->memory->contact;
    uint64_t current = fingerprint(survey);
    Verdict *verdicts = survey->verdicts = contact->verdicts;
    size_t count = survey->endpoints->count;
    Targets targets = 0;
    bool settled = false;

    if (contact->fingerprint != current)
        memset(contact->verdicts, 0, sizeof(contact->verdicts));
    contact->fingerprint = current;

    for (size_t i = 0; i < count; i++) {
        bool good = verdicts[i].outcome >= OUTCOME_DECLINED,
             stands = verdict_stands(node, survey, &verdicts[i]);

        settled = settled || (good && stands);
        targets |= stands ? 0 : 1U << i;
        if (good && !stands)
            verdicts[i] = (Verdict){0};
    }

    int r = settled ? 0 : ask(node, survey, targets);
    node->report->retry_at = 0;
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].expires &&
            (!verdicts[survey->best].expires || verdicts[i].outcome > verdicts[survey->best].outcome))
            survey->best = i;
        if (verdicts[i].expires && verdicts[i].outcome < OUTCOME_DECLINED) {
            usec_t again = is_cheap(&verdicts[i]) ? now() + node->order->pause : verdicts[i].expires;

            node->report->retry_at = MIN(node->report->retry_at ?: FOREVER, again);
        }
    }
    return r;
}
