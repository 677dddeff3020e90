#include "policy/settings.h"

#include <net/if.h>

#include "base/path.h"
#include "base/text.h"
#include "systemd/drop-ins.h"

#define ERRORS_MAX 20

/* Each returns NULL, or what is wrong with the value. An empty value resets the key. */
typedef const char *Setter(Settings *settings, const char *value, int variant);

Settings settings_default(void) {
    return (Settings){.mode = MODE_ENFORCE, .timeout = DEFAULT_TIMEOUT, .repair = true};
}

static const char *set_mode(Settings *settings, const char *value, int variant) {
    static const char *const names[] = {
        [MODE_ENFORCE] = "enforce", [MODE_OBSERVE] = "observe", [MODE_OFF] = "off"};

    for (Mode mode = 0; mode < ELEMENTSOF(names); mode++)
        if (streq(*value ? value : "enforce", names[mode])) {
            settings->mode = mode;
            return NULL;
        }
    return "expected enforce, observe or off";
}

static const char *set_timeout(Settings *settings, const char *value, int variant) {
    usec_t timeout = *value ? syntax_timespan(value) : DEFAULT_TIMEOUT;

    if (timeout < 0)
        return "expected a time such as 90, 5min or infinity";
    settings->timeout = timeout ?: FOREVER; /* as in systemd */
    return NULL;
}

static const char *set_repair(Settings *settings, const char *value, int variant) {
    int repair = *value ? syntax_boolean(value) : true;

    if (repair < 0)
        return "expected yes or no";
    settings->repair = repair;
    return NULL;
}

const char *treatments_set(Treatment treatments[CAUSE_COUNT], const char *causes, Treatment treatment) {
    Strings names = {0};

    syntax_split(strings_join(strings_split(causes, ","), " "), ESCAPES_PLAIN, &names);
    LIST_FOREACH(name, names)
        if (cause_from_name(*name) == CAUSE_NONE)
            return arena_printf("%s is not a cause", *name);
    LIST_FOREACH(name, names)
        treatments[cause_from_name(*name)] = treatment;
    return NULL;
}

static const char *set_treatment(Settings *settings, const char *value, int treatment) {
    for (Cause cause = 0; !*value && cause < CAUSE_COUNT; cause++)
        if (settings->treatments[cause] == (Treatment)treatment)
            settings->treatments[cause] = TREAT_DEFAULT;
    return treatments_set(settings->treatments, value, treatment);
}

static const char *gate_problem(GateKind kind, const char *value) {
    Strings words = {0};

    switch (kind) {
    case GATE_INTERFACE:
        return strlen(value) < 64 && !strpbrk(value, "/\"'" WHITESPACE)
                   ? NULL
                   : "expected the name of one interface";
    case GATE_URL:
        return (strncasecmp(value, "http://", 7) == 0 || strncasecmp(value, "https://", 8) == 0) &&
                       !strpbrk(value, WHITESPACE)
                   ? NULL
                   : "expected one URL that starts with http:// or https://";
    case GATE_COMMAND:
        if (syntax_split(value, ESCAPES_C, &words) < 0)
            return "a quote is not closed";
        return words.count > 0 && *words.items[0] == '/' ? NULL : "expected a program's absolute path";
    default:
        return *value == '/' && strlen(value) < PATH_MAX ? NULL : "expected an absolute path, without quotes";
    }
}

static const char *set_gate(Settings *settings, const char *value, int kind) {
    if (!*value) {
        size_t kept = 0;

        LIST_FOREACH(gate, settings->gates)
            if (gate->kind != (GateKind)kind)
                settings->gates.items[kept++] = *gate;
        settings->gates.count = kept;
        return NULL;
    }

    const char *problem = gate_problem(kind, value);
    if (!problem && settings->gates.count == GATES_MAX)
        problem = arena_printf("there are more than %d gates", GATES_MAX);
    if (!problem)
        LIST_APPEND(settings->gates, (Gate){kind, value});
    return problem;
}

static bool has_comment(const char *value) {
    for (const char *at = value; *at && (at = strpbrk(at + 1, "#;"));)
        if (strchr(WHITESPACE, at[-1]))
            return true;
    return false;
}

static const char *assignment_apply(Settings *settings, const Assignment *assignment, bool trusted) {
    static const struct {
        const char *key;
        Setter *set;
        int variant;
        bool needs_trust;
    } keys[] = {
        {"Mode", set_mode, 0, false},
        {"TimeoutSec", set_timeout, 0, false},
        {"Repair", set_repair, 0, false},
        {"Hold", set_treatment, TREAT_HOLD, false},
        {"Warn", set_treatment, TREAT_WARN, false},
        {"Ignore", set_treatment, TREAT_IGNORE, false},
        {"Path", set_gate, GATE_PATH, false},
        {"Mount", set_gate, GATE_MOUNT, false},
        {"Interface", set_gate, GATE_INTERFACE, false},
        {"Command", set_gate, GATE_COMMAND, true},
        {"URL", set_gate, GATE_URL, true},
    };
    const char *hint = "";

    if (!assignment->key)
        return assignment->value;
    if (text_after(assignment->section, "X-") || text_after(assignment->key, "X-"))
        return NULL;
    if (!streq(assignment->section, "Wait"))
        return arena_printf("%s= is not under [Wait]", assignment->key);

    for (size_t i = 0; i < ELEMENTSOF(keys); i++) {
        if (strcaseeq(assignment->key, keys[i].key))
            hint = arena_printf("; write %s=", keys[i].key);
        if (!streq(assignment->key, keys[i].key))
            continue;

        /* As in systemd it would be part of the value, and a gate on such a path would never open. */
        if (!keys[i].needs_trust && has_comment(assignment->value))
            return arena_printf("%s=: a comment needs a line of its own", assignment->key);

        /* The value is not repeated: a URL may hold a password. */
        const char *problem = keys[i].needs_trust && !trusted
                                  ? "only root may be able to write to this file and its directory"
                                  : keys[i].set(settings, assignment->value, keys[i].variant);
        return problem ? arena_printf("%s=: %s", assignment->key, problem) : NULL;
    }
    return arena_printf("%s= is not a setting%s", assignment->key, hint);
}

static void error_add(Settings *settings, const char *place, const char *problem) {
    if (problem && settings->errors.count < ERRORS_MAX)
        LIST_APPEND(settings->errors, text_sanitize(arena_printf("%s: %.200s", place, problem)));
}

void settings_parse(Settings *settings, const char *text, size_t size, const char *file, bool trusted) {
    Assignments assignments = {0};

    syntax_parse(text, size, file, &assignments);
    LIST_FOREACH(assignment, assignments) {
        const char *problem = assignment_apply(settings, assignment, trusted);

        if (problem)
            error_add(settings, arena_printf("%s:%u", file, assignment->line), problem);
    }
}

void settings_refuse(Settings *settings, const char *file, int error) {
    error_add(settings, file,
              error == -EFBIG ? arena_printf("it is over the limit of %zu MiB", SYNTAX_FILE_MAX / MIB)
                              : file_strerror(error));
}

static bool only_root_writes(const char *path) {
    struct stat status;

    return file_stat(path, &status) == 0 && status.st_uid == 0 && !(status.st_mode & S_IWOTH) &&
           !(status.st_mode & S_IWGRP && status.st_gid != 0);
}

static void file_load(Settings *settings, const char *root, const char *path) {
    Buffer text;
    int r = file_read(path, SYNTAX_FILE_MAX, &text);

    if (r == 0)
        settings_parse(settings, text.data, text.size, path + strlen(root),
                       only_root_writes(path) && only_root_writes(path_parent(path)));
    else if (r != -ENOENT && r != -EACCES) /* a user may not read a file that holds a password */
        settings_refuse(settings, path + strlen(root), r);
}

static void command_line_load(Settings *settings, const char *root) {
    char text[4096] = {0};
    Strings words = {0};

    file_read_start(arena_printf("%s/proc/cmdline", root), text, sizeof(text) - 1);
    syntax_split(text, ESCAPES_PLAIN, &words);
    LIST_FOREACH(word, words) {
        const char *value =
            text_after(*word, "slurmd_wait_ready=") ?: text_after(*word, "slurmd-wait-ready=");

        if (value)
            error_add(settings, "slurmd_wait_ready= on the kernel command line",
                      set_mode(settings, value, 0));
    }
}

Settings settings_load(const char *root) {
    Settings settings = settings_default();
    Strings directories = {0};

    file_load(&settings, root, arena_printf("%s" SETTINGS_FILE, root));
    LIST_APPEND(directories, arena_printf("%s" SETTINGS_FILE ".d", root));

    Strings files = drop_ins_find(directories);
    LIST_FOREACH(file, files)
        file_load(&settings, root, *file);
    command_line_load(&settings, root);
    return settings;
}
