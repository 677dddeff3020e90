#pragma once

/* Asks all controllers at once, and no more often than they can bear: ten thousand nodes do the same. */

#include "node.h"

typedef struct Survey {
    const Endpoints *endpoints;
    Request request;
    Auth auth;

    /* The results. Those of the controllers that were asked, now or lately, have `expires` set. */
    Verdict *verdicts;
    size_t best; /* the one that tells most */
    bool fresh;  /* it answered just now, and `answer` is set */
    Answer answer;
    const char *why; /* of a failure */
} Survey;

/* A fetched configuration goes to the node's memory. Fails as exchange_start() does. */
int survey_run(Node *node, Survey *survey);
