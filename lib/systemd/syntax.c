#include "systemd/syntax.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"

/* The size of the line at `text`, and in `*ending` that of its end. LF, CR and NUL each end a line, and so do
 * runs of different ones, with nothing after a NUL. */
static size_t line_size(const char *text, size_t size, size_t *ending) {
    size_t length = 0;

    while (length < size && text[length] != '\n' && text[length] != '\r' && text[length] != '\0')
        length++;

    const char *end = text + length;
    for (*ending = 0; length + *ending < size && strchr("\n\r", end[*ending]); ++*ending)
        if (memchr(end, end[*ending], *ending) || memchr(end, '\0', *ending))
            break;
    return length;
}

static bool ends_in_escape(const char *line, size_t size) {
    size_t backslashes = 0;

    while (backslashes < size && line[size - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2;
}

static int line_parse(char *line, Assignment *state, Assignments *assignments) {
    Assignment assignment = *state;
    int r = 0;

    line = text_trim(line);
    if (!*line)
        return 0;

    char *equals = strchr(line, '=');
    if (*line == '[' && text_ends_with(line, "]")) {
        state->section = arena_strndup(line + 1, strlen(line) - 2);
        return 0;
    }
    if (*line == '[') {
        assignment.value = "a section header must end in ]";
        r = -EBADMSG;
    } else if (!equals || equals == line) {
        assignment.value = "expected Key=value";
    } else {
        *equals = '\0';
        assignment.key = text_trim(line);
        assignment.value = text_trim(equals + 1);
    }
    LIST_APPEND(*assignments, assignment);
    return r;
}

int syntax_parse(const char *text, size_t size, const char *file, Assignments *assignments) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Assignment state = {.file = file};
    char *line = arena_alloc(size + 2), *end = line;
    unsigned number = 0;

    for (size_t at = 0, length, ending; at < size; at += length + ending) {
        const char *physical = text + at;
        size_t skip = 0;

        length = line_size(physical, size - at, &ending);
        number++;
        while (skip < length && (physical[skip] == ' ' || physical[skip] == '\t'))
            skip++;
        if (skip < length && (physical[skip] == '#' || physical[skip] == ';'))
            continue;

        if (end == line)
            state.line = number;
        skip = at == 0 && length >= 3 && memcmp(physical, byte_order_mark, 3) == 0 ? 3 : 0;
        end = mempcpy(end, physical + skip, length - skip);
        if (ends_in_escape(physical, length)) {
            end[-1] = ' ';
            continue;
        }

        /* A comment behind the mark is no comment to systemd, but neither is it an assignment that it knows.
         */
        if (!(skip && (*line == '#' || *line == ';')) && line_parse(line, &state, assignments) < 0)
            return -EBADMSG;
        line = ++end;
    }
    return line_parse(line, &state, assignments);
}

/* Decodes the C escape after a backslash at `*text`. One that is unknown stays as it is. */
static char escape_decode(const char **text) {
    static const char letters[] = "abfnrtvs\\\"'", meanings[] = "\a\b\f\n\r\t\v \\\"'";
    const char *at = *text, *letter = *at ? strchr(letters, *at) : NULL;
    long code = 0;

    if (letter) {
        *text += 1;
        return meanings[letter - letters];
    }
    if (*at == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]))
        code = strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    else if (strspn(at, "01234567") >= 3 && *at <= '3')
        code = strtol((char[]){at[0], at[1], at[2], '\0'}, NULL, 8);
    if (code == 0)
        return '\\';
    *text += 3;
    return (char)code;
}

int syntax_split(const char *text, Escapes escapes, Strings *words) {
    char *end = arena_alloc(strlen(text) + 1);

    while (*(text += strspn(text, WHITESPACE))) {
        char *word = end, quote = '\0';

        while (*text && (quote || !strchr(WHITESPACE, *text))) {
            char c = *text++;

            if (c == '\\' && escapes == ESCAPES_C) {
                const char *before = text;

                *end++ = escape_decode(&text);
                if (text == before && *text)
                    *end++ = *text++;
            } else if (c == '\\') {
                if (*text)
                    *end++ = *text++;
            } else if (c == quote)
                quote = '\0';
            else if (!quote && (c == '"' || c == '\''))
                quote = c;
            else
                *end++ = c;
        }
        if (quote && escapes == ESCAPES_C)
            return -EINVAL;
        end++;
        LIST_APPEND(*words, word);
    }
    return 0;
}

int syntax_boolean(const char *text) {
    static const char *const words[] = {"0",     "1",    "no", "yes", "n",   "y",
                                        "false", "true", "f",  "t",   "off", "on"};

    for (size_t i = 0; i < ELEMENTSOF(words); i++)
        if (strcaseeq(text, words[i]))
            return (int)(i % 2);
    return -EINVAL;
}

static usec_t time_unit(const char *name, size_t size) {
    static const struct {
        const char *names;
        usec_t span;
    } units[] = {
        {"us usec", 1},
        {"ms msec", MSEC},
        {"s sec second seconds", SEC},
        {"m min minute minutes", MINUTE},
        {"h hr hour hours", 60 * MINUTE},
        {"d day days", 1440 * MINUTE},
        {"w week weeks", 10080 * MINUTE},
        {"M month months", 43830 * MINUTE},
        {"y year years", 525960 * MINUTE},
    };

    for (size_t i = 0; size > 0 && i < ELEMENTSOF(units); i++)
        if (text_has_word(units[i].names, name, size))
            return units[i].span;
    return size == 0 ? SEC : -EINVAL;
}

usec_t syntax_timespan(const char *text) {
    double total = 0;

    if (streq(text, "infinity"))
        return FOREVER;
    do {
        size_t size = strspn(text, DIGITS ".");
        char *end;
        double number = strtod(arena_strndup(text, size), &end);

        if (size == 0 || *end)
            return -EINVAL;
        text += size;
        text += strspn(text, WHITESPACE);
        size = strcspn(text, WHITESPACE DIGITS ".");

        usec_t unit = time_unit(text, size);
        if (unit < 0)
            return -EINVAL;
        total += number * (double)unit;
        text += size;
        text += strspn(text, WHITESPACE);
    } while (*text);
    return total >= (double)FOREVER ? FOREVER : (usec_t)total;
}
