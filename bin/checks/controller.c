/* Whether a controller accepts this node: by a real request, since nothing less proves that the keys match.
 */

#include "checks.h"

static bool survey_try(Node *node, Survey *survey) {
    int r = survey_run(node, survey);

    if (r < 0)
        auth_failure(node, &survey->auth, r, survey->why);
    return r == 0;
}

/* Returns whether the controllers named in the configuration are still to be asked. */
static bool config_fetch(Node *node) {
    const Contact *contact = &node->memory->contact;
    Survey survey = {&node->servers,
                     {REQUEST_CONFIG, node->program.release, node_name(node),
                      node->service.daemon == DAEMON_SLURMD && geteuid() == 0},
                     node->auth};

    if (!contact->config_fetched) {
        if (!survey_try(node, &survey))
            return false;
        config_adopt_fetched(node);
        if (!node->config || node->order->purpose == PURPOSE_START) {
            survey_report(node, &survey);
            return false;
        }
    } else if (!node->config || node->order->purpose == PURPOSE_START) {
        node_passed(node, "The controller has just handed out its configuration");
        return false;
    }
    return true;
}

void check_controller(Node *node) {
    if (node_uses_tls(node)) {
        FOUND(node, UNVERIFIED, "The cluster uses TLS, so the controller is not checked");
        return;
    }
    if (node->service.daemon == DAEMON_SLURMCTLD && !node_daemon(node)) {
        node_skipped(node, "slurmctld is not running here");
        return;
    }
    if (node->service.daemon == DAEMON_SACKD && node->configless && node->order->purpose == PURPOSE_SERVE &&
        node->order->caller != CALLER_SHELL) {
        node_skipped(node, "sackd serves, so it has its configuration");
        return;
    }
    if (node->configless && !config_fetch(node))
        return;

    /* slurmd registers with the controllers that slurm.conf names, wherever it fetched that from. */
    Survey survey = {node->config && !node->config->partial ? &node->config->controllers : &node->servers,
                     {REQUEST_NODE, node->program.release, node_name(node)},
                     auth_for_rpc(node)};
    if (!survey_try(node, &survey))
        return;
    survey_report(node, &survey);

    if (survey.fresh && node->order->purpose == PURPOSE_SERVE && reply_says_busy(&survey.answer.reply))
        FOUND(node, NOT_REGISTERED, "The controller is too busy to say whether this node has registered");
    if (survey.fresh && survey.answer.reply.outcome == OUTCOME_OK) {
        node->known |= FACT_RECORD;
        node->record = survey.answer.reply.node;
        node->controller = survey.endpoints->hosts[survey.best];
        node->controller_lookup = survey.answer.lookup_time;
    }
}
