#pragma once

/* A check gathers evidence and hands in results. It does not log, sleep, or decide what holds a start.
 * pass.c has their order, and the facts that each may rely on. */

#include "../survey.h"

void check_settings(Node *node);
void check_unit(Node *node);
void check_program(Node *node);
void check_config(Node *node);
void check_auth(Node *node);
void check_network(Node *node);
void check_slurmd(Node *node);
void check_slurmdbd(Node *node);
void check_controller(Node *node);
void check_name(Node *node);
void check_user(Node *node);
void check_gates(Node *node);
void check_directories(Node *node);
void check_devices(Node *node);
void check_port(Node *node);
void check_duplicates(Node *node);
void check_registration(Node *node);
void check_last_start(Node *node);
void check_address(Node *node);
void check_type(Node *node);
void check_spool(Node *node);
void check_nss(Node *node);

/* The site's gates. */
void gate_path(Node *node, const char *path);
void gate_mount(Node *node, const char *path);
void gate_interface(Node *node, const char *name);
void gate_command(Node *node, const char *command);
void gate_url(Node *node, const char *url);

/* No gate of the site's is something that slurmd needs, and none depends on what we know of slurmd. */
#define GATE_CLOSED(node, symbol, ...) FOUND(node, symbol, __VA_ARGS__, .survivable = true, .certain = true)

/* What several checks share. */

/* Hands in `finding` about a path that could not be used, or mount-missing if that is the reason. */
void path_failure(Node *node, const char *path, int error, Finding finding);

/* Takes the node's options and environment from the daemon that runs. Returns false if none does. */
bool launch_from_daemon(Node *node);

/* Makes the fetched configuration in the node's memory its own, if there is one. */
void config_adopt_fetched(Node *node);

/* The credentials for anything but the fetch. */
Auth auth_for_rpc(const Node *node);

/* Hands in why no credential could be made; `error` and `why` are from credential_make(). */
void auth_failure(Node *node, const Auth *auth, int error, const char *why);
void munge_failure(Node *node, const Auth *auth, int error, const char *why);

/* Hands in that `peer` rejects our credential. `doubt` names what else would look the same. */
void auth_rejection(Node *node, const Auth *auth, const char *peer, const char *doubt, bool advisory);
void munge_rejection(Node *node, const Auth *auth, const char *peer, const char *doubt, bool advisory);

/* Hands in the verdict that tells most; for `check`, those of the other controllers too. */
void survey_report(Node *node, const Survey *survey);

/* Why a peer gave no answer: for the outcomes up to OUTCOME_SILENT. */
const char *peer_absence(const char *host, uint16_t port, Outcome outcome, int error, const Address *address);

/* The same for OUTCOME_UNCLEAR. */
const char *peer_obscurity(const Node *node, const char *peer, int error);

/* The address that slurmd would bind. If it has none, hands that in and returns false. */
bool network_bind_address(Node *node, uint16_t port, Address *address);

/* Whether a slurmd that is not the unit's runs for the same node. */
bool is_duplicate(const Node *node, const Running *running);

/* Leaves this node's mark in its spool directory, by which others can tell that they share it. */
void spool_mark(const Node *node);
