#pragma once

/* What this node is, as far as the checks of one pass have found out, and how they hand in results. */

#include <sys/utsname.h>

#include "base/text.h"
#include "daemons.h"
#include "memory.h"
#include "policy/settings.h"
#include "slurm/program.h"
#include "slurm/service.h"

typedef enum Purpose {
    PURPOSE_START, /* could the daemon start? Ends at the first failure */
    PURPOSE_SERVE, /* has it registered? Likewise */
    PURPOSE_CHECK, /* everything */
} Purpose;

typedef enum Caller {
    CALLER_SHELL,
    CALLER_GATE,
    CALLER_STEP, /* another command of the unit */
    CALLER_WATCHER,
} Caller;

/* What a pass is asked to do. */
typedef struct Order {
    const char *unit;
    Purpose purpose;
    Caller caller;
    Settings settings;
    pid_t daemon;                /* the one that runs, if the caller knows it */
    const Treatment *treatments; /* for each cause, in preference to the settings; or NULL */
    bool asks_manager;           /* a shell takes in the variables that systemd gives all services */
    const UnitState *state;      /* as the caller last saw it; NULL to go by the files alone */
    bool read_only;              /* not even a cache is written */
    bool on_controller;          /* the controller is what the caller waits for */
    usec_t pause;                /* between tries of a controller that is not there */
    usec_t calm;                 /* between requests that burden one */
} Order;

/* What later checks may depend on. */
typedef enum Fact {
    FACT_UNIT = 1 << 0,
    FACT_PROGRAM = 1 << 1,
    FACT_SOURCE = 1 << 2,
    FACT_NETWORK = 1 << 3,
    FACT_AUTH = 1 << 4,
    FACT_CONFIG = 1 << 5,
    FACT_NAME = 1 << 6,
    FACT_RECORD = 1 << 7,
} Fact;

typedef struct Node {
    const Order *order;
    Memory *memory;
    Report *report;
    const char *check; /* the one that is running */
    unsigned known;    /* facts */
    bool guessing;     /* we cannot tell what the daemon needs, so only the site's gates may hold it */
    bool confined;     /* we guess since the unit sees other files, or another network, than we do */
    struct utsname host;

    UnitPath unit_path;
    Unit unit;
    Service service;
    bool outdated; /* its command is the one that systemd has loaded, and not that of the files */
    Strings argv, environment;
    bool wrapped; /* the two above are not the daemon's */
    bool adopted; /* they are, but come from the running daemon and not from the unit */
    const char *program_path;
    Program program;
    Options options;

    const char *config_path; /* for a configless node, where it would be */
    bool configless;
    Endpoints servers; /* to fetch from */
    const SlurmConfig *config;
    uint64_t config_fingerprint; /* also of one that is invalid */
    Auth auth;

    bool has_ipv4;

    bool census_taken;
    Census census;
    Process daemon;    /* the unit's, if it runs */
    bool starting;     /* it does not listen yet */
    NodeRecord itself; /* as the daemon tells it */
    NodeRecord record; /* as the controller tells it */
    const char *controller;
    usec_t controller_lookup;
} Node;

typedef struct Finding {
    Cause cause;
    const char *message;
    const char *remedy; /* NULL for the cause's own */
    bool survivable;    /* the daemon would run all the same */
    bool certain;       /* it stands whatever the daemon's options and release are */
    bool advisory;      /* only a warning, whatever the cause's class */
    pid_t awaited;
    const Repair *repair;
} Finding;

void node_found(Node *node, const Finding *finding);
#define FOUND(node, symbol, ...) node_found(node, &(Finding){CAUSE_##symbol, __VA_ARGS__})

void node_passed(Node *node, const char *message);
void node_skipped(Node *node, const char *why);

/* Whether the answer is in, so that further checks are pointless. */
bool node_is_settled(const Node *node);

/* Taken once, when it is first needed. */
const Census *node_census(Node *node);

/* The daemon of the unit's current start, or NULL. */
const Process *node_daemon(Node *node);

ConfigQuery node_config_query(const Node *node);

bool node_uses_tls(const Node *node);

/* SlurmUser, or the usual one while the configuration is unknown. */
const char *node_slurm_user(const Node *node);

/* The best that is known: what the daemon says, then the configuration, the options, the host name. */
const char *node_name(const Node *node);
