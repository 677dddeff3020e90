#include "slurm/service.h"

#include "base/path.h"
#include "base/text.h"

static Daemon daemon_from_unit_name(const char *name) {
    for (Daemon daemon = 0; daemon < DAEMON_NONE; daemon++)
        if (text_after(name, daemon_name(daemon)))
            return daemon;
    return DAEMON_SLURMD;
}

static size_t variables_count(Strings words) {
    size_t count = 0;

    LIST_FOREACH(word, words)
        for (const char *at = *word; *at; at++)
            count += *at == '$';
    return count;
}

void service_set_words(Service *service, Strings words, bool understood) {
    service->words = variables_count(words) > SERVICE_VARIABLES_MAX ? (Strings){0} : words;

    Daemon daemon = understood && service->words.count ? daemon_from_path(words.items[0]) : DAEMON_NONE;
    service->direct = daemon != DAEMON_NONE;
    if (service->direct)
        service->daemon = daemon;
}

Service service_from_unit(const Unit *unit) {
    Assignments commands = unit_list(unit, "Service", "ExecStart");
    Service service = {
        .daemon = daemon_from_unit_name(unit->name),
        .type_line =
            unit_last(unit, "Service", "Type", "simple exec forking oneshot dbus notify notify-reload idle"),
        .exec_line = commands.items,
        .prefix = "",
    };

    service.type = service.type_line ? service.type_line->value : "simple";
    if (!service.exec_line)
        return service;

    const char *text = service.exec_line->value;
    service.prefix = arena_strndup(text, strspn(text, EXEC_PREFIXES));
    bool understood = syntax_split(text + strlen(service.prefix), ESCAPES_C, &service.words) == 0 &&
                      service.words.count > 0 && commands.count == 1 &&
                      !strings_contain(service.words, ";") && !strchr(service.prefix, '|');
    LIST_FOREACH(word, service.words) {
        const char *expanded = unit_expand_specifiers(unit, *word);

        if (expanded)
            *word = arena_strdup(expanded);
        understood = understood && expanded;
    }
    service_set_words(&service, service.words, understood);
    return service;
}

bool service_notifies(const Service *service) {
    return streq(service->type, "notify") &&
           options_parse(service->daemon, RELEASE_UNKNOWN, service->words).systemd;
}

bool service_runs_in_foreground(const Service *service) {
    Options options = options_parse(service->daemon, RELEASE_UNKNOWN, service->words);

    return options.foreground || options.systemd;
}

bool service_is_repairable(const Service *service, const Unit *unit) {
    /* With "@", the second word is the daemon's argv[0], which the shim cannot pass on. A notify unit whose
     * daemon forks never comes up, so it has no jobs to lose. */
    bool takes_shim = !strchr(service->prefix, '@') &&
                      (!service_shelters_jobs(service, unit) || text_after(service->type, "notify"));

    return !service_notifies(service) && (takes_shim || service_runs_in_foreground(service));
}

bool service_shelters_jobs(const Service *service, const Unit *unit) {
    const char *mode = unit_value(unit, "Service", "KillMode");

    return service->daemon == DAEMON_SLURMD && unit_boolean(unit, "Service", "RemainAfterExit", false) &&
           !streq(mode, "process") && !streq(mode, "none");
}

const char *condition_config_path(const Assignment *condition) {
    return streq(condition->key, "ConditionPathExists") && *condition->value == '/' &&
                   streq(path_name(condition->value), "slurm.conf") && !strchr(condition->value, '%')
               ? condition->value
               : NULL;
}

const char *service_program(const Service *service, const char *root) {
    const char *name = service->words.items[0];

    if (*name != '/') {
        Strings directories =
            strings_split("/usr/local/sbin /usr/local/bin /usr/sbin /usr/bin /sbin /bin", " ");

        LIST_FOREACH(directory, directories)
            if (file_exists(arena_printf("%s%s/%s", root, *directory, name)))
                return arena_printf("%s%s/%s", root, *directory, name);
    }
    return arena_printf("%s%s", root, path_join("/usr/sbin", name));
}

int program_is_script(const char *path) {
    char start[2] = {0};
    int r = file_read_start(path, start, sizeof(start));

    return r < 0 ? r : memcmp(start, "#!", 2) == 0;
}
