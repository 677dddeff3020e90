#pragma once

/* Memory that is released all at once. Nearly all work happens in short-lived processes, so nothing is freed
 * piecemeal; a loop that lives long brackets each round with arena_mark() and arena_release().
 * Running out of memory aborts, which callers treat like any other crash of a check. */

#include "base/macro.h"

typedef struct Block *ArenaMark;

void *arena_alloc(size_t size); /* zeroed */
char *arena_strndup(const char *text, size_t size);
char *arena_strdup(const char *text);
char *arena_printf(const char *format, ...) PRINTF(1);
ArenaMark arena_mark(void);
void arena_release(ArenaMark mark);

/* Returns an array with room for one more item than `count`, and a zeroed item after that. */
void *arena_grow(void *items, size_t count, size_t item_size);

/* A list is any struct with the members `items` and `count`. */
#define LIST_APPEND(list, ...)                                                        \
    do {                                                                              \
        (list).items = arena_grow((list).items, (list).count, sizeof(*(list).items)); \
        (list).items[(list).count] = (__VA_ARGS__);                                   \
        (list).count++;                                                               \
    } while (0)

#define LIST_FOREACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)

/* `items` ends in NULL unless it is NULL itself. */
typedef struct Strings {
    char **items;
    size_t count;
} Strings;

bool strings_contain(Strings strings, const char *text);

/* The non-empty parts of `text` between any of the `separators`. NULL has none. */
Strings strings_split(const char *text, const char *separators);
char *strings_join(Strings strings, const char *separator);
