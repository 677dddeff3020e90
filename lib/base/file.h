#pragma once

/* Each look at a file is a step with a deadline (see step.h), so any of these may return -ETIMEDOUT, and it
 * makes later changes to that file an event (see watch.h). */

#include <sys/stat.h>

#include "base/arena.h"

typedef struct Buffer {
    char *data; /* followed by a NUL */
    size_t size;
} Buffer;

/* Begins a step that touches `path`. Unless it returns false, end it with step_end(). */
bool file_step_begin(const char *path);

int file_stat(const char *path, struct stat *status);
bool file_exists(const char *path);
bool file_is_read_only(const char *path); /* by its file system */

/* Mixes into `hash` what changes when the file is replaced, written or removed. */
uint64_t file_fingerprint(uint64_t hash, const char *path);

/* Reads a regular file of up to `limit` bytes. Returns -EFBIG past that, and -EBADFD for a pipe, device or
 * directory. /dev/null, which masks a file, reads as empty. */
int file_read(const char *path, size_t limit, Buffer *content);

/* The same without a copy, for a worker: no NUL follows, and a file that shrinks meanwhile crashes it. */
int file_map(const char *path, size_t limit, Buffer *content);

/* The first `size` bytes of a file, or fewer. Returns their number. */
int file_read_start(const char *path, void *data, size_t size);

/* The names in a directory that do not start with a dot, unsorted. */
int directory_list(const char *path, Strings *names);

/* Replaces `path` in one step, creating its directory if need be. */
int file_write_atomic(const char *path, const void *data, size_t size);

/* Whether an error says that the file is not there, or that its file system is in trouble. */
bool file_error_is_absence(int error);
bool file_error_is_outage(int error);

/* Describes an error from the functions above. */
const char *file_strerror(int error);
