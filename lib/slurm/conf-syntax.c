#include "slurm/conf-syntax.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"

/* These run for every byte of a file that may be many megabytes long. */
static inline bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char *blanks_skip(char *at) {
    while (is_blank(*at))
        at++;
    return at;
}

static inline char *word_skip(char *at) {
    while (*at && !is_blank(*at))
        at++;
    return at;
}

int conf_next_pair(char **rest, const char **key, const char **value) {
    char *name = blanks_skip(*rest), *name_end = name;

    if (!*name)
        return 0;
    while (isalnum((unsigned char)*name_end) || *name_end == '_' || *name_end == '.')
        name_end++;

    char *at = blanks_skip(name_end);
    if (*at != '=' && *at && strchr("+-*/", *at))
        at++;
    if (name_end == name || *at != '=' || !*(at = blanks_skip(at + 1)))
        return -EBADMSG;

    /* Quotes count only around a whole value, and only where that is no shorter than the bare word. */
    char *end = word_skip(at), *close = *at == '"' ? strchr(at + 1, '"') : NULL;
    if (close && (!close[1] || is_blank(close[1]))) {
        at++;
        end = close;
    }
    *rest = *end ? end + 1 : end;
    *name_end = *end = '\0';
    *key = name;
    *value = at;
    return 1;
}

static size_t backslashes_before(const char *start, const char *at) {
    size_t count = 0;

    while (at - count > start && at[-1 - (ptrdiff_t)count] == '\\')
        count++;
    return count;
}

static void escapes_remove(char *line) {
    char *to = strchr(line, '\\');

    if (!to)
        return;
    for (const char *from = to; *from; from++) {
        if (*from == '\\' && !*++from)
            break;
        *to++ = *from;
    }
    *to = '\0';
}

/* Makes the logical line that starts at `*next` a string, in place, and moves `*next` past it. */
static char *line_take(char **next, char *limit, unsigned *number) {
    char *line = *next, *end = line;

    for (bool continues = true; continues && *next < limit; ++*number) {
        char *start = *next, *stop = memchr(start, '\n', limit - start) ?: limit;

        *next = stop < limit ? stop + 1 : limit;
        for (char *hash = start; (hash = memchr(hash, '#', stop - hash)); hash++)
            if (backslashes_before(start, hash) % 2 == 0) {
                stop = hash;
                break;
            }

        char *last = stop;
        while (last > start && is_blank(last[-1]))
            last--;
        continues = backslashes_before(start, last) % 2;
        if (continues)
            stop = last - 1;
        if (end != start)
            memmove(end, start, stop - start);
        end += stop - start;
    }
    *end = '\0';
    escapes_remove(line);
    return line;
}

static int text_load(ConfReader *reader, const char *name, Buffer *text) {
    size_t room = CONF_SIZE_MAX - reader->size_read;

    if (!reader->fetched)
        return file_read(name, room, text);
    LIST_FOREACH(file, *reader->fetched)
        if (streq(file->name, name)) {
            if (file->text.size > room)
                return -EFBIG;
            *text = (Buffer){arena_strndup(file->text.data, file->text.size), file->text.size};
            return 0;
        }
    return -ENOENT;
}

/* Replaces each %c by `cluster` in lower case. Returns NULL if that makes no path. */
static const char *cluster_insert(const char *name, const char *cluster) {
    char path[PATH_MAX];
    size_t size = 0;

    for (; *name && size < sizeof(path); name++) {
        if (!text_after(name, "%c")) {
            path[size++] = *name;
            continue;
        }
        name++;
        for (const char *at = cluster; *at && size < sizeof(path); at++)
            path[size++] = (char)tolower((unsigned char)*at);
    }
    return size < sizeof(path) ? arena_strndup(path, size) : NULL;
}

/* Returns what is wrong with an Include line. Otherwise sets `*path`, unless the file is out of reach. */
static const char *include_resolve(ConfReader *reader, const char *includer, char *text, const char **path) {
    char *start = blanks_skip(text), *end = word_skip(start);
    const char *name = arena_strndup(start, end - start);

    if (!*name || *blanks_skip(end))
        return "Include takes one file name";
    if (strchr(name, '*'))
        return "Slurm does not expand * in Include";
    if (strstr(name, "%c") && !reader->cluster)
        return "%c needs a ClusterName before it";
    if (!(name = cluster_insert(name, reader->cluster ?: "")))
        return "the name in Include is too long";
    if (++reader->includes > CONF_FILES_MAX)
        return arena_printf("more than %d files are included", CONF_FILES_MAX);

    if (!reader->fetched)
        *path = path_join(reader->release >= RELEASE_23_02 ? reader->directory : path_parent(includer), name);
    else if (strchr(name, '/'))
        reader->partial = true;
    else
        *path = name;
    return NULL;
}

static int file_parse(ConfReader *reader, const char *name, int depth) { // NOLINT(misc-no-recursion)
    Buffer text;
    int r = text_load(reader, name, &text);

    if (r < 0) {
        reader->unreadable = name;
        reader->problem =
            r == -EFBIG ? arena_printf("%s: the configuration is over %zu MiB", name, CONF_SIZE_MAX / MIB)
                        : arena_printf("%s: %s", name, file_strerror(r));
        return r;
    }
    reader->size_read += text.size;
    reader->fingerprint = hash_bytes(reader->fingerprint, text.data, text.size);

    char *next = text.data;
    for (unsigned lines = 0; next < text.data + text.size;) {
        unsigned number = lines + 1;
        char *line = line_take(&next, text.data + text.size, &lines);
        const char *problem = NULL, *included = NULL, *key, *value;

        if ((*line == 'I' || *line == 'i') && strncasecmp(line, "include", 7) == 0 && is_blank(line[7]))
            problem = include_resolve(reader, name, line + 7, &included);
        else if ((r = conf_next_pair(&line, &key, &value)) != 0)
            problem = r < 0 ? "expected Key=value" : reader->on_line(reader, key, value, line);

        if (included && depth == CONF_DEPTH_MAX)
            problem = arena_printf("Include is nested more than %d deep", CONF_DEPTH_MAX);
        if (problem) {
            reader->problem = arena_printf("%s:%u: %s", name, number, problem);
            return -EBADMSG;
        }
        if (included && (r = file_parse(reader, included, depth + 1)) < 0) {
            if (reader->unreadable == included) {
                reader->includer = arena_printf("%s:%u", name, number);
                reader->problem = arena_printf("%s: cannot include %s", reader->includer, reader->problem);
            }
            return r;
        }
    }
    return 0;
}

int conf_read(ConfReader *reader, const char *name) {
    reader->problem = reader->unreadable = reader->includer = NULL;
    return file_parse(reader, name, 0);
}

const char *conf_option(const char *list, const char *name) {
    Strings options = strings_split(list, ",");

    LIST_FOREACH(option, options) {
        const char *value = text_after(text_after(*option, name), "=");

        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}
