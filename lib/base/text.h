#pragma once

#include <strings.h>

#include "base/arena.h"

#define WHITESPACE " \t\n\r"
#define DIGITS "0123456789"

/* NULL equals nothing. */
static inline bool streq(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static inline bool strcaseeq(const char *a, const char *b) {
    return a && b && strcasecmp(a, b) == 0;
}

static inline bool is_empty(const char *text) {
    return !text || !*text;
}

/* Returns what follows `prefix`, or NULL. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Whether the `size` bytes at `word` are one of `words`, which single spaces separate. */
bool text_has_word(const char *words, const char *word, size_t size);

/* Cuts whitespace from both ends, in place. */
char *text_trim(char *text);

/* Copies as much as fits, and returns whether all did. NULL copies as "". */
bool text_copy(char *to, size_t size, const char *from);
#define TEXT_COPY(array, from) text_copy(array, sizeof(array), from)
#define TEXT_TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

/* Replaces the first `pattern` in `text`. */
const char *text_replace(const char *text, const char *pattern, const char *replacement);

/* Makes outside text safe to show: one line of valid UTF-8 without control characters. In place. */
char *text_sanitize(char *text);

/* `text` as one word of a shell command. */
const char *text_shell_quote(const char *text);

/* A decimal number from 0 to `max` and nothing else, or -EINVAL. */
long text_to_number(const char *text, long max);

/* Mixes data into a fingerprint that tells whether something has changed. Not for secrets or hostile input.
 */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_words(uint64_t hash, Strings words);
#define HASH_VALUE(hash, value) hash_bytes(hash, &(value), sizeof(value))
