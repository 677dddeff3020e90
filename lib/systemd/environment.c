#include "systemd/environment.h"

#include <glob.h>

#include "base/step.h"
#include "base/text.h"

#define NAME_CHARACTERS "_" DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NEWLINES "\n\r"

static bool name_is_valid(const char *name, size_t size) {
    return size > 0 && strspn(name, NAME_CHARACTERS) >= size && !strchr(DIGITS, *name);
}

Strings environment_own(void) {
    Strings environment = {0};

    for (char **entry = environ; *entry; entry++)
        LIST_APPEND(environment, *entry);
    return environment;
}

const char *environment_get(Strings environment, const char *name) {
    for (size_t i = environment.count; i-- > 0;) {
        const char *rest = text_after(environment.items[i], name);

        if (rest && (*rest == '=' || !*rest))
            return *rest ? rest + 1 : NULL; /* a bare name unsets */
    }
    return NULL;
}

static const char *comment_skip(const char *at, bool continues) {
    while (*at && !strchr(NEWLINES, *at))
        at += *at == '\\' && at[1] && (continues || !strchr(NEWLINES, at[1])) ? 2 : 1;
    return at;
}

/* `at` is just inside the opening quote. */
static const char *quoted_copy(const char *at, char quote, char **end) {
    for (; *at && *at != quote; at++) {
        if (quote == '"' && *at == '\\') {
            if (!*++at)
                break;
            if (*at == '\n')
                continue;
            if (!strchr("\"\\`$", *at))
                *(*end)++ = '\\';
        }
        *(*end)++ = *at;
    }
    return *at ? at + 1 : at;
}

/* Quotes count only at the start of a value and after other quotes. The rest of the line is taken as it is.
 */
static const char *value_copy(const char *at, char **end) {
    for (at += strspn(at, " \t"); *at == '"' || *at == '\''; at += strspn(at, " \t"))
        at = quoted_copy(at + 1, *at, end);

    char *significant = *end;
    for (; *at && !strchr(NEWLINES, *at); at++) {
        bool escaped = *at == '\\';

        if (escaped && !*++at) {
            significant = *end;
            break;
        }
        if (!escaped || !strchr(NEWLINES, *at))
            *(*end)++ = *at;
        if (escaped || !strchr(" \t", *at))
            significant = *end;
    }
    *end = significant;
    return at;
}

void environment_parse(const char *text, size_t size, bool comments_continue, Strings *environment) {
    const char *at = arena_strndup(text, size);
    char *end = arena_alloc(size + 2);

    while (*(at += strspn(at, WHITESPACE))) {
        if (*at == '#' || *at == ';') {
            at = comment_skip(at, comments_continue);
            continue;
        }

        const char *name = at;
        size_t name_size = 1 + strcspn(at + 1, "=" NEWLINES);
        at += name_size;
        if (*at != '=')
            continue;
        while (strchr(" \t", name[name_size - 1]))
            name_size--;

        char *entry = end;
        end = mempcpy(end, name, name_size);
        *end++ = '=';
        at = value_copy(at + 1, &end);
        *end++ = '\0';
        if (name_is_valid(name, name_size))
            LIST_APPEND(*environment, entry);
    }
}

static int entries_add(Strings *environment, Strings entries) {
    LIST_FOREACH(entry, entries) {
        if (strlen(*entry) >= ENVIRONMENT_ENTRY_MAX)
            return -EFBIG;
        if (strchr(*entry, '='))
            LIST_APPEND(*environment, *entry);
    }
    return 0;
}

static int file_load(const char *path, size_t *room, int (*systemd_version)(void), Strings *environment) {
    Strings modern = {0}, old = {0};
    Buffer text;
    int r = file_read(path, *room, &text);

    if (r < 0)
        return r;
    *room -= text.size;
    environment_parse(text.data, text.size, false, &modern);
    environment_parse(text.data, text.size, true, &old);
    return entries_add(environment, old.count != modern.count && systemd_version() < 254 ? old : modern);
}

static Strings pattern_expand(const char *pattern) {
    Strings paths = {0};
    glob_t found = {0};

    if (strpbrk(pattern, "*?[") && step_begin(pattern)) {
        if (glob(pattern, 0, NULL, &found) == 0)
            for (size_t i = 0; i < found.gl_pathc; i++)
                LIST_APPEND(paths, arena_strdup(found.gl_pathv[i]));
        globfree(&found);
        step_end();
    }
    if (paths.count == 0)
        LIST_APPEND(paths, arena_strdup(pattern));
    return paths;
}

static int words_append(const Unit *unit, const char *key, Strings *words, const char **culprit) {
    Assignments lines = unit_list(unit, "Service", key);

    LIST_FOREACH(line, lines) {
        Strings split = {0};

        syntax_split(line->value, ESCAPES_C, &split);
        LIST_FOREACH(word, split) {
            const char *expanded = unit_expand_specifiers(unit, *word);

            if (!expanded) {
                *culprit = arena_printf("%s:%u", line->file, line->line);
                return -EOPNOTSUPP;
            }
            LIST_APPEND(*words, arena_strdup(expanded));
        }
    }
    return 0;
}

static int entries_unset(Strings *environment, Strings unset, const char *command) {
    LIST_FOREACH(entry, unset) {
        char *name = arena_strndup(*entry, strcspn(*entry, "="));
        const char *value = strchr(*entry, '=');

        /* systemd 257 expands such a variable to nothing, and 262 to the value that it had. */
        if (strstr(command, arena_printf("$%s", name)) || strstr(command, arena_printf("${%s}", name)))
            return -EOPNOTSUPP;
        if (!value || streq(environment_get(*environment, name), value + 1))
            LIST_APPEND(*environment, name);
    }
    return 0;
}

int environment_of_unit(const Unit *unit, int (*systemd_version)(void), Strings *environment,
                        const char **culprit) {
    Assignments files = unit_list(unit, "Service", "EnvironmentFile");
    Strings set = {0}, unset = {0};
    size_t room = SYNTAX_FILE_MAX;

    if (words_append(unit, "Environment", &set, culprit) < 0 ||
        words_append(unit, "UnsetEnvironment", &unset, culprit) < 0)
        return -EOPNOTSUPP;
    *culprit = "the unit's environment";
    if (files.count + unset.count > ENVIRONMENT_RULES_MAX || entries_add(environment, set) < 0)
        return -EFBIG;

    LIST_FOREACH(file, files) {
        bool optional = *file->value == '-';
        const char *pattern = unit_expand_specifiers(unit, file->value + optional);

        *culprit = file->value + optional;
        if (!pattern)
            return -EOPNOTSUPP;

        Strings paths = *pattern == '/' ? pattern_expand(pattern) : (Strings){0};
        LIST_FOREACH(path, paths) {
            int r = file_load(*path, &room, systemd_version, environment);

            *culprit = *path;
            if (r < 0 && !(optional && (r == -ENOENT || r == -ENOTDIR)))
                return r;
        }
    }

    *culprit = "UnsetEnvironment=";
    return entries_unset(environment, unset, unit_value(unit, "Service", "ExecStart") ?: "");
}

static char *braces_expand(Strings environment, const char *word) {
    Strings parts = {0};

    for (const char *dollar; (dollar = strchr(word, '$'));) {
        const char *close = dollar[1] == '{' ? strchr(dollar, '}') : NULL;
        const char *value =
            close ? environment_get(environment, arena_strndup(dollar + 2, close - dollar - 2)) : "$";

        LIST_APPEND(parts, arena_printf("%.*s%s", (int)(dollar - word), word, value ?: ""));
        word = close ? close + 1 : dollar + 1 + (dollar[1] == '$');
    }
    LIST_APPEND(parts, arena_strdup(word));
    return strings_join(parts, "");
}

Strings environment_expand(Strings environment, Strings words) {
    Strings expanded = {0};

    LIST_FOREACH(item, words) {
        const char *word = *item;

        if (word[0] == '$' && word[1] != '{' && word[1] != '$')
            syntax_split(environment_get(environment, word + 1) ?: "", ESCAPES_PLAIN, &expanded);
        else
            LIST_APPEND(expanded, braces_expand(environment, word));
    }
    return expanded;
}
