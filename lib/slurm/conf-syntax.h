#pragma once

/* The syntax that slurm.conf and gres.conf share: comments, continuation, escapes, quotes and Include. */

#include "base/file.h"
#include "slurm/release.h"

#define CONF_SIZE_MAX (64 * MIB) /* of all files together */
#define CONF_DEPTH_MAX 16
#define CONF_FILES_MAX 4096

typedef struct ConfFile {
    const char *name;
    Buffer text;
} ConfFile;

typedef struct ConfFiles {
    ConfFile *items;
    size_t count;
} ConfFiles;

typedef struct ConfReader {
    const ConfFiles *fetched; /* where all files come from; NULL for the disk */
    const char *directory;    /* of the main file, on the disk */
    Release release;
    const char *cluster; /* for %c, once it is known */

    /* Gets the first pair of each line, and the rest. Returns NULL, or what is wrong with the line.
     * The strings stay valid. */
    const char *(*on_line)(struct ConfReader *reader, const char *key, const char *value, char *rest);
    void *context;

    uint64_t fingerprint;
    size_t size_read, includes;
    bool partial;           /* a fetched file includes one that only this node's disk has */
    const char *problem;    /* "FILE:LINE: what is wrong" */
    const char *unreadable; /* the file that could not be read, if that is the problem */
    const char *includer;   /* "FILE:LINE" of the Include that names it, or NULL */
} ConfReader;

/* Reads a file and what it includes. Returns -EBADMSG for bad syntax, or the error from reading a file. */
int conf_read(ConfReader *reader, const char *name);

/* Takes the next Key=value off `*rest`, in place. Returns 1, 0 at the end of the line, or -EBADMSG. */
int conf_next_pair(char **rest, const char **key, const char **value);

/* The value of `name`=value in a comma-separated list such as AuthInfo, or NULL. */
const char *conf_option(const char *list, const char *name);
