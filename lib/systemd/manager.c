#include "systemd/manager.h"

#include <limits.h>
#include <stdlib.h>
#include <systemd/sd-bus.h>

#include "base/step.h"
#include "base/text.h"
#include "base/worker.h"
#include "build-config.h"

#define SERVICE "org.freedesktop.systemd1"
#define MANAGER SERVICE, "/org/freedesktop/systemd1", SERVICE ".Manager"

typedef struct Answer {
    int status;
    union {
        UnitState state;
        PackedList list;
        char text[256];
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

static void command_read(sd_bus *bus, const char *path, PackedList *command) {
    sd_bus_message *reply = NULL;
    char **words = NULL;

    if (sd_bus_get_property(bus, SERVICE, path, SERVICE ".Service", "ExecStart", NULL, &reply,
                            "a(sasbttttuii)") < 0 ||
        sd_bus_message_enter_container(reply, 'a', NULL) <= 0 ||
        sd_bus_message_enter_container(reply, 'r', NULL) <= 0 || sd_bus_message_skip(reply, "s") < 0 ||
        sd_bus_message_read_strv(reply, &words) < 0 || !list_pack(words, command))
        command->count = 0;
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
    const char *active = NULL, *result = NULL, *id = NULL, *job_path = NULL, *job_type = NULL;
    uint64_t became_active = 0;
    uint32_t job = 0;
    int condition = 0;
    char *path;
    int r = sd_bus_path_encode("/org/freedesktop/systemd1/unit", unit, &path);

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

    if (r >= 0)
        command_read(bus, path, &state->command);

    TEXT_COPY(state->active, active);
    TEXT_COPY(state->result, result);
    TEXT_COPY(state->id, id);
    state->has_job = job;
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

/* Mode "fail" leaves a stop that is already queued in force. */
static int question_start(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "StartUnit", NULL, NULL, "ss", unit, "fail");
}

static int question_try_restart(sd_bus *bus, const char *unit, Answer *answer) {
    return sd_bus_call_method(bus, MANAGER, "TryRestartUnit", NULL, NULL, "ss", unit, "fail");
}

int manager_start(const char *unit) {
    return ask(question_start, unit, &(Answer){0});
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
