#include "node.h"

#include "policy.h"

static void result_add(Node *node, State state, Cause cause, const char *message, const char *remedy) {
    Report *report = node->report;

    if (report->count < RESULTS_MAX)
        report->results[report->count++] = result_make(node->check, state, cause, message, remedy);
}

void node_found(Node *node, const Finding *finding) {
    State state = policy_judge(node, finding);

    if (state == STATE_SKIP) {
        node_skipped(node, arena_printf("Ignore=%s: %s", cause_info(finding->cause)->name, finding->message));
        return;
    }
    if (state == STATE_FAIL && !report_first(node->report, STATE_FAIL))
        node->report->awaited = finding->awaited;
    if (finding->repair && node->report->repair.kind == REPAIR_NONE &&
        policy_allows_repair(node, finding, state))
        node->report->repair = *finding->repair;
    result_add(node, state, finding->cause, finding->message, finding->remedy);
}

void node_passed(Node *node, const char *message) {
    result_add(node, STATE_OK, CAUSE_NONE, message, NULL);
}

void node_skipped(Node *node, const char *why) {
    result_add(node, STATE_SKIP, CAUSE_NONE, why, NULL);
}

bool node_is_settled(const Node *node) {
    return node->order->purpose != PURPOSE_CHECK && report_first(node->report, STATE_FAIL);
}

const Census *node_census(Node *node) {
    if (!node->census_taken)
        node->census = census_take(&(CensusQuery){
            .unit = node->unit.name ?: node->order->unit,
            .daemon = node->service.daemon,
            .release = node->program.release,
            .user = unit_value(&node->unit, "Service", "User"),
            .starting = node->order->caller == CALLER_GATE,
        });
    node->census_taken = true;
    return &node->census;
}

const Process *node_daemon(Node *node) {
    if (node->daemon.started ||
        (node->order->daemon && process_read(node->order->daemon, &node->daemon) == 0))
        return &node->daemon;

    const Running *own = census_own(node_census(node));
    return own ? &own->process : NULL;
}

ConfigQuery node_config_query(const Node *node) {
    return (ConfigQuery){node->service.daemon, node->program.release, &node->options, node->host.nodename};
}

bool node_uses_tls(const Node *node) {
    return node->options.ca_cert_file || (node->config && node->config->tls);
}

const char *node_slurm_user(const Node *node) {
    return node->config && *node->config->slurm_user ? node->config->slurm_user : "slurm";
}

const char *node_name(const Node *node) {
    if (*node->itself.name)
        return node->itself.name;
    if (node->config && *node->config->node)
        return node->config->node;
    return node->options.node_name ?: hostname_short(node->host.nodename);
}
