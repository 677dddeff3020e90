/* Specifiers such as %i, and the escaping in the names of units. */

#include <ctype.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "systemd/unit.h"

static const char *name_unescape(const char *part) {
    Strings words = {0};
    char *copy = arena_strdup(part);

    for (char *dash = copy; (dash = strchr(dash, '-'));)
        *dash = '/';
    syntax_split(copy, ESCAPES_C, &words);
    return strings_join(words, " ");
}

/* The part of the unit's name that %n, %N, %p, %i or %j stands for. */
static const char *name_part(const char *name, char specifier) {
    const char *dot = strrchr(name, '.'), *at = memchr(name, '@', dot - name) ?: dot;
    const char *dash = memrchr(name, '-', at - name);
    const char *start = specifier == 'i' ? MIN(at + 1, dot) : specifier == 'j' && dash ? dash + 1 : name;

    return specifier == 'n' ? name : arena_strndup(start, (strchr("pj", specifier) ? at : dot) - start);
}

static const char *specifier_value(const char *name, char specifier) {
    static const char *const fixed[] = {
        ['%'] = "%",        ['t'] = "/run",  ['E'] = "/etc", ['S'] = "/var/lib", ['C'] = "/var/cache",
        ['L'] = "/var/log", ['h'] = "/root", ['u'] = "root", ['U'] = "0",
    };
    unsigned char letter = specifier;
    struct utsname host;

    if (letter < ELEMENTSOF(fixed) && fixed[letter])
        return fixed[letter];
    if (strchr("nNpij", letter))
        return name_part(name, specifier);
    if (strchr("PIJ", letter))
        return name_unescape(name_part(name, (char)tolower(letter)));
    if (!strchr("Hlv", letter))
        return isalnum(letter) ? NULL : arena_printf("%%%c", letter);

    uname(&host);
    return letter == 'v' ? arena_strdup(host.release)
                         : arena_strndup(host.nodename, strcspn(host.nodename, letter == 'l' ? "." : ""));
}

const char *unit_expand_specifiers(const Unit *unit, const char *text) {
    Strings parts = {0};

    for (const char *percent; (percent = strchr(text, '%')) && percent[1]; text = percent + 2) {
        const char *value = specifier_value(unit->name, percent[1]);

        if (!value)
            return NULL;
        LIST_APPEND(parts, arena_printf("%.*s%s", (int)(percent - text), text, value));
    }
    return parts.count ? arena_printf("%s%s", strings_join(parts, ""), text) : text;
}

const char *mount_unit_name(const char *path) {
    char *name = arena_alloc(4 * strlen(path) + sizeof(".mount")), *end = name;

    for (const char *at = path + 1; *at; at++)
        if (*at == '/')
            *end++ = '-';
        else if (isalnum((unsigned char)*at) || *at == '_' || *at == ':' || (*at == '.' && end > name))
            *end++ = *at;
        else
            end += sprintf(end, "\\x%02x", (unsigned char)*at);
    stpcpy(end, ".mount");
    return name;
}
