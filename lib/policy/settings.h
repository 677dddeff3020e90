#pragma once

#include "policy/cause.h"
#include "systemd/syntax.h"

#define SETTINGS_FILE "/etc/slurmd-wait-ready.conf"
#define DEFAULT_TIMEOUT (20 * SEC)
#define GATES_MAX 64

typedef enum Mode {
    MODE_ENFORCE,
    MODE_OBSERVE,
    MODE_OFF,
} Mode;

typedef enum Treatment {
    TREAT_DEFAULT,
    TREAT_HOLD,
    TREAT_WARN,
    TREAT_IGNORE,
} Treatment;

typedef enum GateKind {
    GATE_MOUNT,
    GATE_INTERFACE,
    GATE_PATH,
    GATE_COMMAND,
    GATE_URL,
} GateKind;

typedef struct Gate {
    GateKind kind;
    const char *value;
} Gate;

typedef struct Settings {
    Mode mode;
    usec_t timeout;
    bool repair;
    Treatment treatments[CAUSE_COUNT];
    struct {
        Gate *items;
        size_t count;
    } gates;
    Strings errors; /* "FILE:LINE: what is wrong", for each line that was skipped */
} Settings;

Settings settings_default(void);

/* Gives each of a list of causes the treatment. Returns NULL, or changes nothing and says what is wrong. */
const char *treatments_set(Treatment treatments[CAUSE_COUNT], const char *causes, Treatment treatment);

/* Applies one file. Only one that is `trusted` may name commands and URLs. */
void settings_parse(Settings *settings, const char *text, size_t size, const char *file, bool trusted);

/* Notes that a file could not be read; `error` is from file_read(). */
void settings_refuse(Settings *settings, const char *file, int error);

/* The defaults, then the settings file, its drop-ins and the kernel command line. `root` is "" except in
 * tests. */
Settings settings_load(const char *root);
