#pragma once

/* What a finding means for the caller. The only place that decides whether to hold a start. */

#include "node.h"

/* STATE_FAIL if it holds the start, keeps the node from counting as registered, or (for `check`) keeps it
 * from running jobs. STATE_SKIP if it is ignored. */
State policy_judge(Node *node, const Finding *finding);

bool policy_allows_repair(Node *node, const Finding *finding, State state);

/* Whether the watcher may now and then start the unit although something holds. */
bool policy_allows_try(Node *node);
