#include "pass.h"

#include "checks/checks.h"
#include "policy.h"

#define PATIENCE_MAX (54 * SEC)
/* slurmd's own; an overloaded controller must not be asked more often. */
#define CONTROLLER_PATIENCE (10 * SEC)

enum {
    BEFORE = 1 << PURPOSE_START,
    AFTER = 1 << PURPOSE_SERVE,
    DIAGNOSIS = 1 << PURPOSE_CHECK,
    ALWAYS = BEFORE | AFTER | DIAGNOSIS,

    SLURMD = 1 << DAEMON_SLURMD,
    SACKD = 1 << DAEMON_SACKD,
    SLURMCTLD = 1 << DAEMON_SLURMCTLD,
    ALL = SLURMD | SACKD | SLURMCTLD,
};

typedef struct Check {
    const char *name;
    void (*run)(Node *node);
    unsigned purposes;
    unsigned daemons;
    unsigned needs;
} Check;

/* Causes come before their effects. Duplicates are the last that can hold: a leftover is ended only once
 * nothing else stands in the way of its successor. */
static const Check checks[] = {
    {"settings", check_settings, BEFORE | DIAGNOSIS, ALL, 0},
    {"unit", check_unit, ALWAYS, ALL, 0},
    {"program", check_program, ALWAYS, ALL, FACT_UNIT},
    {"config", check_config, ALWAYS, ALL, FACT_UNIT | FACT_PROGRAM},
    {"auth", check_auth, ALWAYS, ALL, FACT_UNIT},
    {"network", check_network, ALWAYS, ALL, FACT_UNIT},
    {"slurmd", check_slurmd, AFTER | DIAGNOSIS, SLURMD, FACT_UNIT},
    {"slurmdbd", check_slurmdbd, DIAGNOSIS, SLURMCTLD, FACT_CONFIG | FACT_AUTH | FACT_NETWORK},
    {"controller", check_controller, ALWAYS, ALL, FACT_SOURCE | FACT_AUTH | FACT_NETWORK},
    {"name", check_name, ALWAYS, SLURMD, FACT_CONFIG},
    {"user", check_user, BEFORE | DIAGNOSIS, ALL, FACT_CONFIG},
    {"gate", check_gates, BEFORE | DIAGNOSIS, SLURMD | SACKD, 0},
    {"directories", check_directories, BEFORE | DIAGNOSIS, SLURMD, FACT_NAME},
    {"devices", check_devices, BEFORE | DIAGNOSIS, SLURMD, FACT_NAME},
    {"port", check_port, BEFORE | DIAGNOSIS, SLURMD, FACT_NAME | FACT_NETWORK},
    {"duplicates", check_duplicates, BEFORE | DIAGNOSIS, SLURMD, FACT_UNIT},
    {"registration", check_registration, AFTER | DIAGNOSIS, SLURMD, FACT_RECORD},
    {"last-start", check_last_start, AFTER | DIAGNOSIS, ALL, FACT_UNIT},
    {"address", check_address, DIAGNOSIS, SLURMD, FACT_RECORD},
    {"type", check_type, BEFORE | DIAGNOSIS, SLURMD | SACKD, FACT_UNIT | FACT_PROGRAM},
    {"spool", check_spool, BEFORE | DIAGNOSIS, SLURMD, FACT_NAME},
    {"nss", check_nss, BEFORE | DIAGNOSIS, SLURMD, FACT_CONFIG},
};

_Static_assert(ELEMENTSOF(checks) <= CHECKS_MAX, "each check needs a bit in Progress.crashed");

const char *check_current(const Progress *progress) {
    return checks[progress->current].name;
}

bool check_is_repeated(const char *name) {
    for (size_t i = 0; i < ELEMENTSOF(checks); i++)
        if (streq(checks[i].name, name))
            return checks[i].purposes & AFTER;
    return false;
}

static const char *fact_name(unsigned facts) {
    static const char *const names[] = {
        "the unit",     "the program",       "a source of configuration", "the network",
        "a credential", "the configuration", "this node's own line",      "the controller's answer",
    };

    return names[__builtin_ctz(facts)];
}

static void check_run(const Check *check, Node *node, Progress *progress) {
    usec_t *patience = &node->memory->patience[progress->current];
    unsigned missing = check->needs & ~node->known;

    node->check = check->name;
    if (progress->crashed & 1U << progress->current) {
        node->guessing = node->guessing || check->purposes == ALWAYS;
        FOUND(node, UNVERIFIED, arena_printf("The %s check crashed or hung", check->name));
        return;
    }
    if (missing) {
        node_skipped(node, arena_printf("Needs %s", fact_name(missing)));
        return;
    }

    progress->steps.overran = false;
    steps_set_patience(*patience ?: STEP_PATIENCE);
    check->run(node);

    /* Slow is not broken. What holds a start only because we were in a hurry gets longer next time. */
    if (progress->steps.overran && node_is_settled(node))
        *patience = MIN(MAX(3 * step_patience(), check->run == check_controller ? CONTROLLER_PATIENCE : 0),
                        PATIENCE_MAX);
}

static uint64_t situation(const Node *node) {
    uint64_t hash = hash_words(hash_text(node->config_fingerprint, node->host.nodename), node->argv);

    for (size_t i = 0; i < node->report->count; i++)
        if (node->report->results[i].cause)
            hash = HASH_VALUE(hash, node->report->results[i].cause);
    if (node->program_path && node->known & FACT_PROGRAM)
        hash = file_fingerprint(hash, node->program_path);
    return node->known & FACT_AUTH ? file_fingerprint(hash, node->auth.path) : hash;
}

void pass_run(const Order *order, Progress *progress, Memory *memory, Report *report) {
    Node node = {.order = order, .memory = memory, .report = report};

    uname(&node.host);
    memset(report, 0, offsetof(Report, results));
    for (size_t i = 0; i < ELEMENTSOF(checks) && !node_is_settled(&node); i++) {
        unsigned purposes = 1 << order->purpose;

        /* To someone who waits for a slurmd that does not run, the reason for that is the news. */
        if (order->purpose == PURPOSE_SERVE && node.known & FACT_UNIT && !node_daemon(&node))
            purposes |= BEFORE;
        progress->current = i;
        if (checks[i].purposes & purposes && checks[i].daemons & 1 << node.service.daemon)
            check_run(&checks[i], &node, progress);
    }

    TEXT_COPY(report->node, node_name(&node));
    text_sanitize(report->node);
    report->daemon = daemon_name(node.service.daemon);
    if (order->caller != CALLER_SHELL)
        report->situation = situation(&node);
    if (order->caller == CALLER_WATCHER && order->purpose == PURPOSE_START)
        report->worth_a_try = policy_allows_try(&node);
    if (order->caller == CALLER_STEP && order->daemon)
        spool_mark(&node);
}
