#include "systemd/unit.h"

#include "base/path.h"
#include "base/text.h"
#include "systemd/drop-ins.h"

#define ALIASES_MAX 8

const char *unit_template(const char *name) {
    const char *at = strchr(name, '@'), *dot = strrchr(name, '.');

    return at && dot > at + 1 ? arena_printf("%.*s%s", (int)(at + 1 - name), name, dot) : NULL;
}

static const char *entry_find(const UnitPath *path, const char *name) {
    LIST_FOREACH(directory, path->directories) {
        const char *file = path_join(*directory, name);

        if (lstat(file, &(struct stat){0}) == 0)
            return file;
    }
    return NULL;
}

bool unit_exists(const UnitPath *path, const char *name) {
    return entry_find(path, name);
}

/* The name that the link `file` is an alias for, or NULL if it is the unit's file or a link to one. */
static const char *alias_target(const UnitPath *path, const char *file) {
    const char *target = path_follow(file), *name = target ? path_name(target) : NULL;

    return name && !streq(name, path_name(file)) && entry_find(path, name) ? name : NULL;
}

/* Follows aliases and templates to the unit's file, and corrects `*name` on the way. */
static const char *fragment_find(const UnitPath *path, const char **name) {
    const char *file = entry_find(path, *name);

    if (!file && unit_template(*name))
        file = entry_find(path, unit_template(*name));
    for (int hops = 0; file && hops < ALIASES_MAX; hops++) {
        const char *target = alias_target(path, file);

        if (!target)
            return file;
        if (!strstr(target, "@."))
            *name = target;
        file = entry_find(path, target);
    }
    return NULL;
}

/* An alias matters only if it has drop-ins, and those are the administrator's. */
static Strings aliases_find(const UnitPath *path) {
    Strings aliases = {0}, entries;

    LIST_FOREACH(directory, path->directories) {
        if (!text_ends_with(*directory, "/systemd/system") ||
            strstr(*directory + strlen(path->root), "/lib/"))
            continue;
        directory_list(*directory, &entries);
        LIST_FOREACH(entry, entries) {
            if (!text_ends_with(*entry, ".service.d"))
                continue;

            char *alias = arena_strndup(*entry, strlen(*entry) - strlen(".d"));
            const char *target = alias;
            if (fragment_find(path, &target) && !streq(target, alias))
                LIST_APPEND(aliases, alias);
        }
    }
    return aliases;
}

UnitPath unit_path(const char *root, bool with_generated) {
    static const char *const directories[] = {
        "/etc/systemd/system.control",   "/run/systemd/system.control",  "/run/systemd/transient",
        "/run/systemd/generator.early",  "/etc/systemd/system",          "/etc/systemd/system.attached",
        "/run/systemd/system",           "/run/systemd/system.attached", "/run/systemd/generator",
        "/usr/local/lib/systemd/system", "/lib/systemd/system",          "/usr/lib/systemd/system",
        "/run/systemd/generator.late",
    };
    UnitPath path = {.root = root};
    struct stat status, previous = {0};

    for (size_t i = 0; i < ELEMENTSOF(directories); i++) {
        char *directory = arena_printf("%s%s", root, directories[i]);

        if ((!with_generated && strstr(directories[i], "/generator")) || stat(directory, &status) < 0)
            continue;
        if (path.directories.count && status.st_ino == previous.st_ino && status.st_dev == previous.st_dev)
            path.directories.items[path.directories.count - 1] = directory; /* /lib is /usr/lib */
        else
            LIST_APPEND(path.directories, directory);
        previous = status;
    }
    path.aliases = aliases_find(&path);
    return path;
}

/* The names under which the unit can have drop-ins, the most specific first. */
static Strings drop_in_owners(const UnitPath *path, const char *name, const char *asked) {
    Strings names = {0}, owners = {0};
    const char *type = strrchr(name, '.');

    LIST_APPEND(names, arena_strdup(name));
    if (!streq(name, asked))
        LIST_APPEND(names, arena_strdup(asked));

    LIST_FOREACH(alias, path->aliases) {
        const char *target = *alias;

        if (!strings_contain(names, *alias) && fragment_find(path, &target) && streq(target, name))
            LIST_APPEND(names, *alias);
    }

    LIST_FOREACH(each, names) {
        LIST_APPEND(owners, *each);
        if (unit_template(*each))
            LIST_APPEND(owners, arena_strdup(unit_template(*each)));
        for (int size = (int)strcspn(*each, "@.") - 1; size > 1; size--)
            if ((*each)[size - 1] == '-')
                LIST_APPEND(owners, arena_printf("%.*s%s", size, *each, type));
    }
    LIST_APPEND(owners, arena_strdup(type + 1));
    return owners;
}

/* Returns the file's size. */
static int file_parse(const UnitPath *path, const char *file, Unit *unit) {
    Buffer text;
    int r = file_read(file, SYNTAX_FILE_MAX, &text);

    if (r == 0)
        r = syntax_parse(text.data, text.size, file + strlen(path->root), &unit->assignments);
    return r < 0 ? r : (int)text.size;
}

int unit_load(const UnitPath *path, const char *name, Unit *unit) {
    Strings directories = {0};

    *unit = (Unit){.name = name, .alias = name};
    const char *fragment = strchr(name, '.') ? fragment_find(path, &unit->name) : NULL;
    int r = fragment ? file_parse(path, fragment, unit) : -ENOENT;
    if (r <= 0)
        return r < 0 ? r : -ERFKILL;

    /* Between files of one name, the directory's rank decides first, but service.d/ loses to all. */
    Strings owners = drop_in_owners(path, unit->name, name);
    LIST_FOREACH(directory, path->directories)
        for (size_t i = 0; i + 1 < owners.count; i++)
            LIST_APPEND(directories, arena_printf("%s/%s.d", *directory, owners.items[i]));
    LIST_FOREACH(directory, path->directories)
        LIST_APPEND(directories, arena_printf("%s/%s.d", *directory, owners.items[owners.count - 1]));

    Strings files = drop_ins_find(directories);
    LIST_FOREACH(file, files) {
        if (strstr(*file, "/run/systemd/generator/") && text_ends_with(*file, DROP_IN_SUFFIX))
            continue;
        unit->vetoed = unit->vetoed || streq(path_name(*file), DROP_IN_NAME);
        unit->last_drop_in = path_name(*file);

        /* systemd keeps what it could read of a drop-in. */
        r = file_parse(path, *file, unit);
        if (r < 0 && r != -ENOENT && r != -EBADMSG && r != -EBADFD)
            return r;
    }
    return 0;
}

static bool assigns(const Assignment *assignment, const char *section, const char *key) {
    if (!assignment->key || !streq(assignment->section, section))
        return false;
    return text_ends_with(key, "*") ? strncmp(assignment->key, key, strlen(key) - 1) == 0
                                    : streq(assignment->key, key);
}

const Assignment *unit_last(const Unit *unit, const char *section, const char *key, const char *choices) {
    const Assignment *last = NULL;

    LIST_FOREACH(assignment, unit->assignments)
        if (assigns(assignment, section, key) &&
            (!choices || text_has_word(choices, assignment->value, strlen(assignment->value))))
            last = *assignment->value ? assignment : NULL;
    return last;
}

const char *unit_value(const Unit *unit, const char *section, const char *key) {
    const Assignment *last = unit_last(unit, section, key, NULL);

    return last ? last->value : NULL;
}

bool unit_boolean(const Unit *unit, const char *section, const char *key, bool otherwise) {
    LIST_FOREACH(assignment, unit->assignments)
        if (assigns(assignment, section, key) && syntax_boolean(assignment->value) >= 0)
            otherwise = syntax_boolean(assignment->value);
    return otherwise;
}

Assignments unit_list(const Unit *unit, const char *section, const char *key) {
    Assignments list = {0};

    LIST_FOREACH(assignment, unit->assignments) {
        if (!assigns(assignment, section, key))
            continue;
        if (*assignment->value)
            LIST_APPEND(list, *assignment);
        else
            list = (Assignments){0};
    }
    return list;
}

usec_t unit_start_timeout(const Unit *unit) {
    usec_t timeout = 0;

    LIST_FOREACH(assignment, unit->assignments)
        if ((assigns(assignment, "Service", "TimeoutStartSec") ||
             assigns(assignment, "Service", "TimeoutSec")) &&
            syntax_timespan(assignment->value) >= 0)
            timeout = syntax_timespan(assignment->value) ?: FOREVER;
    return timeout;
}
