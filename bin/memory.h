#pragma once

/* What the steps of one start, and the watcher after them, tell each other through a file under /run. It only
 * saves work and time: everything copes if the file cannot be written, or is that of another version. */

#include "report.h"
#include "slurm/exchange.h"

#define CHECKS_MAX 32

typedef enum Phase {
    PHASE_NONE,
    PHASE_HELD,
    PHASE_CLEARED, /* the watcher found nothing, and is starting the unit */
    PHASE_RETRIED, /* it is starting the unit although something holds, for the site's ExecStartPre= */
    PHASE_PASSED,
    PHASE_DIED,
    PHASE_FAULTED, /* it died, and a check says why */
    PHASE_UNREGISTERED,
    PHASE_SETTLED, /* registered, or as much so as we can tell */
    PHASE_STOPPED, /* it failed, but while it was being stopped */
} Phase;

/* What came of asking one controller. */
typedef struct Verdict {
    usec_t expires; /* 0 if it was not asked */
    Outcome outcome;
    uint32_t code;
    unsigned release;
    int error;
    Address address;
    int64_t skew; /* seconds by which its clock is ahead of ours, if we know */
} Verdict;

/* Kept so as to spare the controller. Each part counts only while its fingerprint of the node holds. */
typedef struct Contact {
    uint64_t fingerprint;
    Verdict verdicts[ENDPOINTS_MAX];
    uint64_t config_fingerprint;
    usec_t config_fetched; /* 0 if there is none */
    SlurmConfig config;
} Contact;

typedef struct Memory {
    uint64_t format;
    uint64_t invocation;
    Phase phase;
    usec_t phase_began;
    usec_t start_began;
    bool was_enabled;
    uint64_t situation;          /* of the report that let the start go ahead */
    Result warning;              /* from that report, if it is one that a running slurmd is not checked for */
    usec_t repaired_key;         /* the change to munge's key that munged was last started for */
    usec_t patience[CHECKS_MAX]; /* for each check, where it has grown */
    Cause held_for;              /* by the gate, when it last failed a start */
    usec_t requested;            /* the watcher's latest start, and its pause until the next */
    usec_t retry_after;
    Contact contact;
} Memory;

const char *memory_path(const char *unit);
void memory_load(const char *unit, Memory *memory);
void memory_save(const char *unit, Memory *memory, Phase phase);

/* For the steps of a start: marks the memory as that of this start, and tells whether it is. */
void memory_claim(Memory *memory);
bool memory_is_of_this_start(const Memory *memory);

void contact_forget(Contact *contact);
