#include "systemd/manager.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-bus.h>

#include "base/step.h"
#include "base/text.h"
#include "base/worker.h"
#include "build-config.h"

#define SERVICE "org.freedesktop.systemd1"
#define MANAGER SERVICE, "/org/freedesktop/systemd1", SERVICE ".Manager"
#define UNITS "/org/freedesktop/systemd1/unit"

typedef struct Answer {
    int status;
    union {
        UnitState state;
        PackedList list;
        char text[256];
        usec_t time;
    };
} Answer;

/* Runs in a worker that ends right afterwards, so nothing is freed. */
typedef int Question(sd_bus *bus, const char *argument, Answer *answer);

typedef struct Call {
    Question *question;
    const char *argument;
} Call;

static void call_run(void *result, const void *argument) {
    const Call *call = argument;
    Answer *answer = result;
    sd_bus *bus = NULL;
    int r;

    /* Root talks to systemd directly, as systemctl does: a node need not run D-Bus. */
    if (geteuid() != 0)
        r = sd_bus_open_system(&bus);
    else if ((r = sd_bus_new(&bus)) >= 0 &&
             (r = sd_bus_set_address(bus, "unix:path=/run/systemd/private")) >= 0)
        r = sd_bus_start(bus);
    answer->status = r < 0 ? r : call->question(bus, call->argument, answer);
}

static int ask(Question *question, const char *argument, Answer *answer) {
    int r = worker_run(call_run, &(Call){question, argument}, answer, sizeof(*answer), STEP_PATIENCE);

    return r < 0 ? r : MIN(answer->status, 0);
}

/* Returns whether all fitted. */
static bool list_pack(char **items, PackedList *list) {
    bool whole = true;

    for (char *end = list->text; items && *items; items++) {
        bool fits = strlen(*items) < (size_t)(list->text + sizeof(list->text) - end);

        if (fits)
            end = stpcpy(end, *items) + 1;
        list->count += fits;
        whole = whole && fits;
    }
    return whole;
}

static Strings list_unpack(const PackedList *list) {
    Strings items = {0};

    for (const char *item = list->text; items.count < list->count; item += strlen(item) + 1)
        LIST_APPEND(items, arena_strdup(item));
    return items;
}

typedef struct Command {
    const char *program;
    char **words;
    int may_fail;
    uint64_t began;
    int code, status; /* as in siginfo_t */
} Command;

static sd_bus_message *commands_open(sd_bus *bus, const char *path, const char *key) {
    sd_bus_message *reply = NULL;
    int r = sd_bus_get_property(bus, SERVICE, path, SERVICE ".Service", key, NULL, &reply, "a(sasbttttuii)");

    return r >= 0 && sd_bus_message_enter_container(reply, 'a', NULL) > 0 ? reply : NULL;
}

static bool commands_next(sd_bus_message *commands, Command *command) {
    return commands && sd_bus_message_enter_container(commands, 'r', NULL) > 0 &&
           sd_bus_message_read(commands, "s", &command->program) >= 0 &&
           sd_bus_message_read_strv(commands, &command->words) >= 0 &&
           sd_bus_message_read(commands, "bttttuii", &command->may_fail, NULL, &command->began, NULL, NULL,
                               NULL, &command->code, &command->status) >= 0 &&
           sd_bus_message_exit_container(commands) >= 0;
}

static void failed_step_find(sd_bus *bus, const char *path, const char *key, UnitState *state) {
    sd_bus_message *commands = commands_open(bus, path, key);

    for (Command command; commands_next(commands, &command);)
        if (!command.may_fail && command.code == CLD_EXITED && command.status != 0 &&
            (usec_t)command.began >= state->start_began && !streq(command.program, COMMAND_PATH))
            TEXT_COPY(state->failed_step,
                      arena_printf("%s=%s exited with status %d", key, command.program, command.status));
}

static int property_read(sd_bus *bus, const char *path, const char *interface, const char *name,
                         const char *type, void *first, void *second) {
    sd_bus_message *reply = NULL;
    int r = sd_bus_get_property(bus, SERVICE, path, arena_printf(SERVICE ".%s", interface), name, NULL,
                                &reply, type);

    return r < 0 ? r : sd_bus_message_read(reply, type, first, second);
}

static int question_state(sd_bus *bus, const char *unit, Answer *answer) {
    UnitState *state = &answer->state;
    const char *active = NULL, *sub = NULL, *result = NULL, *id = NULL, *job_path = NULL, *job_type = NULL;
    Command command;
    uint64_t became_active = 0;
    uint32_t job = 0;
    int condition = 0;
    char *path;
    int r = sd_bus_path_encode(UNITS, unit, &path);

    /* The job comes first: a start that ends between two of these questions must not look like none. */
    const struct {
        const char *interface, *name, *type;
        void *first, *second;
    } properties[] = {
        {"Unit", "Job", "(uo)", &job, &job_path},
        {"Unit", "ActiveState", "s", &active, NULL},
        {"Unit", "Id", "s", &id, NULL},
        {"Unit", "ConditionResult", "b", &condition, NULL},
        {"Unit", "ConditionTimestampMonotonic", "t", &state->condition_failed, NULL},
        {"Unit", "InactiveExitTimestampMonotonic", "t", &state->start_began, NULL},
        {"Unit", "InactiveExitTimestamp", "t", &state->start_began_wall, NULL},
        {"Unit", "ActiveEnterTimestampMonotonic", "t", &became_active, NULL},
        {"Service", "Result", "s", &result, NULL},
        {"Service", "MainPID", "u", &state->main_pid, NULL},
    };
    for (size_t i = 0; r >= 0 && i < ELEMENTSOF(properties); i++)
        r = property_read(bus, path, properties[i].interface, properties[i].name, properties[i].type,
                          properties[i].first, properties[i].second);
    if (job)
        property_read(bus, job_path, "Job", "JobType", "s", &job_type, NULL);

    if (r < 0)
        return r;

    if (commands_next(commands_open(bus, path, "ExecStart"), &command) &&
        !list_pack(command.words, &state->command))
        state->command.count = 0;
    if (streq(active, "activating")) {
        property_read(bus, path, "Unit", "SubState", "s", &sub, NULL);
        property_read(bus, path, "Service", "NRestarts", "u", &state->restarts, NULL);
    }
    if (!streq(result, "success")) {
        failed_step_find(bus, path, "ExecStartPre", state);
        failed_step_find(bus, path, "ExecStartPost", state);
    }

    TEXT_COPY(state->active, active);
    TEXT_COPY(state->result, result);
    TEXT_COPY(state->id, id);
    state->has_job = job;
    state->awaits_restart = streq(sub, "auto-restart");
    state->stop_queued = streq(job_type, "stop");
    if (condition)
        state->condition_failed = 0;
    state->start_succeeded = became_active > 0 && (usec_t)became_active >= state->start_began;
    return r;
}

int manager_unit_state(const char *unit, UnitState *state) {
    Answer answer = {0};
    int r = ask(question_state, unit, &answer);

    *state = r < 0 ? (UnitState){0} : answer.state;
    return r;
}

Strings unit_state_command(const UnitState *state) {
    Strings words = list_unpack(&state->command);

    for (size_t i = 1; i < words.count && streq(words.items[0], COMMAND_PATH); i++)
        if (streq(words.items[i], "--"))
            return (Strings){words.items + i + 1, words.count - i - 1};
    return words;
}

bool unit_state_differs(const UnitState *state, uint64_t command) {
    return state->command.count > 0 && hash_words(0, unit_state_command(state)) != command;
}

bool unit_state_is_live(const UnitState *state) {
    return *state->active && !streq(state->active, "inactive") && !streq(state->active, "failed");
}

static int question_file_state(sd_bus *bus, const char *unit, Answer *answer) {
    sd_bus_message *reply = NULL;
    const char *text = NULL;
    int r = sd_bus_call_method(bus, MANAGER, "GetUnitFileState", NULL, &reply, "s", unit);

    if (r >= 0)
        r = sd_bus_message_read(reply, "s", &text);
    TEXT_COPY(answer->text, r == -ENOENT ? "masked" : text);
    return r == -ENOENT ? 0 : r;
}

int manager_unit_enablement(const char *unit) {
    Answer answer;
    int r = ask(question_file_state, unit, &answer);

    if (r < 0)
        return r;
    return text_after(answer.text, "masked")    ? UNIT_MASKED
           : text_after(answer.text, "enabled") ? UNIT_ENABLED
                                                : UNIT_DISABLED;
}

static int question_mount_time(sd_bus *bus, const char *unit, Answer *answer) {
    char *path;
    int r = sd_bus_path_encode(UNITS, unit, &path);

    return r < 0 ? r : property_read(bus, path, "Unit", "InactiveExitTimestamp", "t", &answer->time, NULL);
}

usec_t manager_mount_time(const char *unit) {
    Answer answer;

    return ask(question_mount_time, unit, &answer) == 0 ? answer.time : 0;
}

static int question_reset_failed(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "ResetFailedUnit", NULL, NULL, "s", unit);
}

int manager_reset_failed(const char *unit) {
    return ask(question_reset_failed, unit, &(Answer){0});
}

/* Mode "fail" leaves a stop that is already queued in force. */
static int question_start(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "StartUnit", NULL, NULL, "ss", unit, "fail");
}

static int question_restart(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "RestartUnit", NULL, NULL, "ss", unit, "fail");
}

static int question_try_restart(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "TryRestartUnit", NULL, NULL, "ss", unit, "fail");
}

int manager_start(const char *unit) {
    return ask(question_start, unit, &(Answer){0});
}

int manager_restart(const char *unit) {
    return ask(question_restart, unit, &(Answer){0});
}

int manager_try_restart(const char *unit) {
    return ask(question_try_restart, unit, &(Answer){0});
}

static int question_environment(sd_bus *bus, const char *unused, Answer *answer) {
    char **entries = NULL;
    int r = sd_bus_get_property_strv(bus, MANAGER, "Environment", NULL, &entries);

    list_pack(entries, &answer->list);
    return r;
}

Strings manager_environment(void) {
    Answer answer;

    return ask(question_environment, NULL, &answer) == 0 ? list_unpack(&answer.list) : (Strings){0};
}

static int question_version(sd_bus *bus, const char *unused, Answer *answer) {
    char *version = NULL;
    int r = sd_bus_get_property_string(bus, MANAGER, "Version", NULL, &version);

    TEXT_COPY(answer->text, version);
    return r;
}

int manager_version(void) {
    Answer answer;

    if (ask(question_version, NULL, &answer) < 0)
        return INT_MAX;
    return (int)strtol(answer.text + strcspn(answer.text, DIGITS), NULL, 10);
}
