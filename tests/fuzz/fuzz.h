#pragma once

/* A target defines fuzz_one(). It is linked with entry.c, and with either libFuzzer or replay.c. */

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"

/* `data` has no NUL after it, so that the sanitizer sees a read past the end. */
void fuzz_one(const char *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                      \
    do {                                                                        \
        if (!(condition)) {                                                     \
            fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                            \
        }                                                                       \
    } while (0)

/* Takes the input up to the next `separator`, or all of it. */
static inline Buffer input_take(const char **data, size_t *size, char separator) {
    const char *end = memchr(*data, separator, *size);
    size_t length = end ? (size_t)(end - *data) : *size;
    Buffer part = {arena_strndup(*data, length), length};

    *data += length + (end != NULL);
    *size -= length + (end != NULL);
    return part;
}
