#pragma once

/* Replies in Slurm's protocol. They prove nothing about their sender, so treat all of this as hostile. */

#include "slurm/conf-syntax.h"
#include "slurm/endpoints.h"
#include "slurm/request.h"

#define REPLY_SIZE_MAX (CONF_SIZE_MAX + 16 * MIB)
#define REPLY_PREFIX_SIZE 6

typedef enum Outcome {
    /* By rising worth as evidence. Among several controllers the highest decides. */
    OUTCOME_UNRESOLVED,
    OUTCOME_UNREACHABLE,
    OUTCOME_SILENT, /* connected, but no answer */
    OUTCOME_NOT_SLURM,
    OUTCOME_STANDBY,
    OUTCOME_CLOSED, /* without a word */
    OUTCOME_WRONG_VERSION,
    OUTCOME_REJECTED,
    OUTCOME_SKEW, /* rejected, but accepted with a long-lived credential */
    OUTCOME_NO_CONFIGLESS,
    OUTCOME_UNCLEAR, /* a reply that we cannot read, or a failure of our own */
    OUTCOME_TLS,
    OUTCOME_DECLINED, /* the credential is good, but the answer is an error code */
    OUTCOME_OK,
} Outcome;

enum {
    NODE_BASE = 0xf,
    NODE_DOWN = 1,
    NODE_DRAIN = 0x200,
    NODE_NOT_RESPONDING = 0x800,
    NODE_FAIL = 0x2000,
    NODE_POWERING_UP = 0x4000,
    NODE_POWERING_DOWN = 0x40000,
    NODE_REBOOT_ISSUED = 0x100000,
    NODE_INVALID = 0x400000,
};

/* The controller's view of a node; or slurmd's own, which has only the name and the start. */
typedef struct NodeRecord {
    int64_t controller_time;
    int64_t slurmd_started; /* by the node's clock; 0 if it never registered */
    int64_t reason_time;
    uint32_t state;
    char name[HOST_MAX]; /* "" if the controller has no such node */
    char address[HOST_MAX];
    char reason[256];
} NodeRecord;

typedef struct Reply {
    Outcome outcome;
    uint32_t code;    /* Slurm's error code, or 0 */
    unsigned release; /* of the sender, where it differs from ours and is known */
    NodeRecord node;  /* for slurmdbd, `reason` is its comment */
} Reply;

/* Judges the first REPLY_PREFIX_SIZE bytes: returns the size of the whole frame, or 0 if this is not Slurm.
 */
size_t reply_size(const Request *request, const uint8_t *prefix);

/* Parses whatever the peer sent, frame or not. `files` gets a fetched configuration, which points into
 * `data`. */
void reply_parse(const Request *request, const void *data, size_t size, Reply *reply, ConfFiles *files);

/* Whether the controller declined for its load. */
bool reply_says_busy(const Reply *reply);

/* Makes a reply safe to use that came from a worker which may have been subverted. */
void reply_sanitize(Reply *reply);
