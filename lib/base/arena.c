#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

struct Block {
    struct Block *previous;
    max_align_t data[];
};

static struct Block *newest;

void *arena_alloc(size_t size) {
    struct Block *block = calloc(1, sizeof(*block) + size);

    if (!block)
        abort();
    block->previous = newest;
    newest = block;
    return block->data;
}

char *arena_strndup(const char *text, size_t size) {
    return memcpy(arena_alloc(size + 1), text, size);
}

char *arena_strdup(const char *text) {
    return arena_strndup(text, strlen(text));
}

char *arena_printf(const char *format, ...) {
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        abort();

    char *copy = arena_strndup(text, size);
    free(text);
    return copy;
}

ArenaMark arena_mark(void) {
    return newest;
}

void arena_release(ArenaMark mark) {
    while (newest != mark) {
        struct Block *block = newest;

        newest = block->previous;
        free(block);
    }
}

void *arena_grow(void *items, size_t count, size_t item_size) {
    enum {
        FIRST = 8
    };

    if (count == 0)
        return arena_alloc((FIRST + 1) * item_size);
    if (count < FIRST || !powerof2(count))
        return items;
    return memcpy(arena_alloc((2 * count + 1) * item_size), items, count * item_size);
}

bool strings_contain(Strings strings, const char *text) {
    LIST_FOREACH(item, strings)
        if (streq(*item, text))
            return true;
    return false;
}

Strings strings_split(const char *text, const char *separators) {
    Strings parts = {0};
    char *rest = text ? arena_strdup(text) : NULL;

    for (char *part; (part = strsep(&rest, separators));)
        if (*part)
            LIST_APPEND(parts, part);
    return parts;
}

char *strings_join(Strings strings, const char *separator) {
    size_t size = 1;

    LIST_FOREACH(item, strings)
        size += strlen(*item) + strlen(separator);

    char *text = arena_alloc(size), *end = text;
    LIST_FOREACH(item, strings)
        end = stpcpy(item == strings.items ? end : stpcpy(end, separator), *item);
    return text;
}
