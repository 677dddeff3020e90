#include "policy.h"

static bool enforces(const Order *order) {
    /* Someone who runs `wait` by hand wants to wait, whatever the mode. */
    return order->caller == CALLER_SHELL || order->settings.mode == MODE_ENFORCE;
}

static bool nothing_runs(Node *node) {
    return node_census(node)->count == 0 && !node_census(node)->has_jobs;
}

static bool holds_start(Node *node, const Finding *finding, Treatment treatment) {
    CauseClass class = cause_info(finding->cause)->class;
    /* We may never see this clear, so it holds only as long as policy_allows_try() is a way out. */
    bool gate_agrees = node->confined && finding->cause == node->memory->held_for && nothing_runs(node);
    bool by_default = (class == CLASS_HOLDS || (class == CLASS_CONTROLLER && node->configless)) &&
                      !finding->advisory && (!node->guessing || finding->certain || gate_agrees);

    if (!enforces(node->order) || (!by_default && treatment != TREAT_HOLD))
        return false;

    /* Jobs need their slurmd back. Only what would make it fail anyway may keep it from them. */
    return (by_default && !finding->survivable) || !node_census(node)->has_jobs;
}

static Treatment treatment_of(const Node *node, Cause cause) {
    const Order *order = node->order;
    Treatment treatment = order->settings.treatments[cause];

    if (order->treatments && order->treatments[cause] != TREAT_DEFAULT)
        return order->treatments[cause];

    /* No setting makes a node registered that cannot talk to its controller. */
    bool cut_off = streq(node->check, "auth") || streq(node->check, "controller");
    if (order->purpose == PURPOSE_SERVE && cut_off &&
        (treatment == TREAT_WARN || order->caller == CALLER_SHELL))
        return TREAT_DEFAULT;
    return treatment;
}

State policy_judge(Node *node, const Finding *finding) {
    Treatment treatment = treatment_of(node, finding->cause);
    CauseClass class = cause_info(finding->cause)->class;
    bool fails;

    if (treatment == TREAT_IGNORE)
        return STATE_SKIP;
    if (treatment == TREAT_WARN)
        return STATE_WARN;

    /* That the daemon runs proves a guess at what it needs wrong. */
    if (node->order->purpose != PURPOSE_START && class == CLASS_HOLDS && node->guessing &&
        !finding->certain && node_daemon(node))
        return STATE_WARN;

    if (node->order->purpose == PURPOSE_START)
        fails = holds_start(node, finding, treatment);
    else if (node->order->purpose == PURPOSE_SERVE)
        fails = class < CLASS_BLOCKS && !finding->advisory;
    else
        fails = (class < CLASS_WARNS && !finding->advisory) || treatment == TREAT_HOLD;
    return fails ? STATE_FAIL : STATE_WARN;
}

bool policy_allows_try(Node *node) {
    const Result *failure = report_first(node->report, STATE_FAIL);

    /* The site's ExecStartPre= may make what is missing. It may also kill whatever of Slurm still runs, and a
     * start pulls in a munge that someone has stopped. */
    bool prepares =
        unit_value(&node->unit, "Service", "ExecStartPre") && failure && failure->cause != CAUSE_MUNGE_DOWN;
    return (node->confined || prepares) && nothing_runs(node);
}

static bool restarts_with(const Unit *unit, const char *other) {
    LIST_FOREACH(line, unit->assignments)
        if (strings_contain(strings_split("Requires Requisite BindsTo PartOf", " "), line->key) &&
            strings_contain(strings_split(line->value, WHITESPACE), other))
            return true;
    return false;
}

bool policy_allows_repair(Node *node, const Finding *finding, State state) {
    const Order *order = node->order;
    const Repair *repair = finding->repair;

    if (!order->settings.repair || order->settings.mode != MODE_ENFORCE || order->caller == CALLER_SHELL ||
        geteuid() != 0)
        return false;
    if (repair->kind == REPAIR_END_LEFTOVERS)
        return state == STATE_FAIL && !report_first(node->report, STATE_FAIL);
    if (repair->key_changed == node->memory->repaired_key)
        return false;

    /* A slurmd that restarts together with munge kills its jobs if it has -c. */
    return repair->kind != REPAIR_RESTART_MUNGE || !restarts_with(&node->unit, repair->unit) ||
           !node_census(node)->has_jobs;
}
