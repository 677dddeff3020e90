#include "base/text.h"

#include <stdlib.h>

#include "base/arena.h"

const char *text_after(const char *text, const char *prefix) {
    size_t size = strlen(prefix);

    return text && strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t size = strlen(text), tail = strlen(suffix);

    return size >= tail && streq(text + size - tail, suffix);
}

bool text_has_word(const char *words, const char *word, size_t size) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == size && memcmp(words, word, size) == 0)
            return true;
    }
    return false;
}

char *text_trim(char *text) {
    text += strspn(text, WHITESPACE);
    for (size_t size = strlen(text); size > 0 && strchr(WHITESPACE, text[size - 1]); size--)
        text[size - 1] = '\0';
    return text;
}

bool text_copy(char *to, size_t size, const char *from) {
    size_t length = from ? strnlen(from, size) : 0, kept = MIN(length, size - 1);

    memmove(to, from ?: "", kept);
    to[kept] = '\0';
    return length < size;
}

const char *text_replace(const char *text, const char *pattern, const char *replacement) {
    const char *at = strstr(text, pattern);

    return at ? arena_printf("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(pattern)) : text;
}

/* The size of the printable character at `text`, or 0. The locale plays no part: at boot there is none. */
static size_t printable_size(const unsigned char *text) {
    static const uint32_t smallest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};

    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7f;
    if (*text < 0xc2 || *text > 0xf4)
        return 0;

    size_t size = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t code = *text & (0x7f >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }

    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool no_character = (code >= 0xd800 && code <= 0xdfff) || (code >= 0xfdd0 && code <= 0xfdef) ||
                        (code & 0xfffe) == 0xfffe || code > 0x10ffff;
    return code < smallest[size] || reorders || no_character ? 0 : size;
}

char *text_sanitize(char *text) {
    for (char *at = text; *at;) {
        size_t size = printable_size((unsigned char *)at);

        if (size == 0)
            *at = strchr(WHITESPACE, *at) ? ' ' : '?';
        at += MAX(size, 1);
    }
    return text;
}

const char *text_shell_quote(const char *text) {
    static const char plain[] = DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-+./:@,=%";

    if (*text && !text[strspn(text, plain)])
        return text;

    char *quoted = arena_alloc(4 * strlen(text) + 3), *end = stpcpy(quoted, "'");
    for (; *text; text++)
        if (*text == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *text;
    *end = '\'';
    return quoted;
}

long text_to_number(const char *text, long max) {
    if (is_empty(text) || text[strspn(text, DIGITS)])
        return -EINVAL;

    unsigned long number = strtoul(text, NULL, 10);
    return number > (unsigned long)max ? -EINVAL : (long)number;
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    const char *bytes = data;

    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;

        if (size - at >= sizeof(word))
            memcpy(&word, bytes + at, sizeof(word));
        else
            memcpy(&word, bytes + at, size - at);
        hash = (hash + word + 1) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

uint64_t hash_words(uint64_t hash, Strings words) {
    LIST_FOREACH(word, words)
        hash = hash_text(hash, *word);
    return hash;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text ?: "", strlen(text ?: "") + 1);
}
