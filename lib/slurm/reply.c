#include "slurm/reply.h"

#include <sys/socket.h>

#include "base/text.h"

#define FLAG_NO_CREDENTIAL 0x40
#define NO_BITMAP 0xfffffffe

enum {
    CODE_AUTHENTICATION = 1007,
    CODE_BACK_OFF = 1804,
    CODE_DROPPED = 1805,
    CODE_STANDBY = 2027,
    CODE_NO_CONFIGLESS = 2126,
    CODE_STANDBY_CONFIG = 2131,
    CODE_TLS_REQUIRED = 13000,
};

/* Reading past the end yields zeros and sets `failed`, so that one test at the end is enough. */
typedef struct Cursor {
    const uint8_t *at, *end;
    bool failed;
} Cursor;

static const uint8_t *skip(Cursor *cursor, size_t size) {
    const uint8_t *start = cursor->at;

    cursor->failed = cursor->failed || size > (size_t)(cursor->end - start);
    if (cursor->failed)
        return NULL;
    cursor->at += size;
    return start;
}

static uint64_t get(Cursor *cursor, size_t size) {
    const uint8_t *bytes = skip(cursor, size);
    uint64_t value = 0;

    for (size_t i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static Buffer get_string(Cursor *cursor) {
    size_t size = get(cursor, 4);
    const uint8_t *bytes = skip(cursor, size);

    if (bytes && size > 0 && bytes[size - 1] == '\0')
        return (Buffer){(char *)bytes, size - 1};
    cursor->failed = cursor->failed || size > 0;
    return (Buffer){(char *)"", 0};
}

static void skip_strings(Cursor *cursor, unsigned count) {
    while (count-- > 0)
        get_string(cursor);
}

size_t reply_size(const Request *request, const uint8_t *prefix) {
    Cursor cursor = {prefix, prefix + REPLY_PREFIX_SIZE, false};
    size_t size = get(&cursor, 4), first = get(&cursor, 2);
    bool plausible = request->type == REQUEST_PERSISTENT
                         ? first == REPLY_PERSISTENT
                         : first % 256 == 0 && first / 256 >= 30 && first / 256 < 100;

    return plausible && size >= 2 && size <= 1024 * MIB ? 4 + size : 0;
}

/* Returns the message type, and leaves the cursor at the body. */
static unsigned header_parse(Cursor *cursor, unsigned release) {
    unsigned flags = get(cursor, 2);

    skip(cursor, release < RELEASE_22_05 ? 2 : 0);
    unsigned type = get(cursor, 2);
    skip(cursor, 4);
    if (get(cursor, 4) != 0) /* forwarding, which we never ask for */
        cursor->failed = true;

    unsigned family = get(cursor, 2);
    skip(cursor, family == AF_INET ? 6 : family == AF_INET6 ? 22 : 0);
    if (release < RELEASE_23_02 || !(flags & FLAG_NO_CREDENTIAL)) {
        skip(cursor, 4);
        get_string(cursor);
    }
    return type;
}

static Outcome code_outcome(uint32_t code) {
    switch (code) {
    case CODE_AUTHENTICATION:
        return OUTCOME_REJECTED;
    case CODE_STANDBY:
    case CODE_STANDBY_CONFIG:
        return OUTCOME_STANDBY;
    case CODE_NO_CONFIGLESS:
        return OUTCOME_NO_CONFIGLESS;
    case CODE_TLS_REQUIRED:
        return OUTCOME_TLS;
    default:
        return OUTCOME_DECLINED;
    }
}

static void config_parse(Cursor *cursor, Release release, ConfFiles *files) {
    if (release == RELEASE_20_11) {
        LIST_APPEND(*files, (ConfFile){"slurm.conf", get_string(cursor)});
        skip_strings(cursor, 4);
        LIST_APPEND(*files, (ConfFile){"gres.conf", get_string(cursor)});
        return;
    }

    size_t count = get(cursor, 4);
    cursor->failed = cursor->failed || count > CONF_FILES_MAX;
    while (count-- > 0 && !cursor->failed) {
        bool exists = get(cursor, 1);

        skip(cursor, release >= RELEASE_23_11); /* executable */
        const char *name = get_string(cursor).data;
        Buffer text = get_string(cursor);
        if (exists)
            LIST_APPEND(*files, (ConfFile){name, text});
    }
}

/* From the start time of slurmd to the reason. */
static void reason_parse(Cursor cursor, Release release, NodeRecord *node) {
    if (release >= RELEASE_25_05)
        skip(&cursor, 8); /* certificate renewal */
    else
        skip(&cursor, 4); /* select plugin */
    skip(&cursor, 2 + 8); /* CPUs and memory in use */
    get_string(&cursor);
    skip(&cursor, release < RELEASE_25_05 ? 8 : 0);

    /* Architecture, features, GRES, OS and comment; then extra, instance and parameters. */
    skip_strings(&cursor, 8 + (release >= RELEASE_21_08) + 2 * (release >= RELEASE_23_11) +
                              (release >= RELEASE_26_05));
    TEXT_COPY(node->reason, get_string(&cursor).data);
}

static void node_parse(Cursor *cursor, Release release, NodeRecord *node) {
    size_t count = get(cursor, 4);

    node->controller_time = (int64_t)get(cursor, 8);
    if (release >= RELEASE_24_11 && get(cursor, 4) != NO_BITMAP)
        get_string(cursor);
    if (count == 0)
        return;

    TEXT_COPY(node->name, get_string(cursor).data);
    get_string(cursor); /* host name */
    TEXT_COPY(node->address, get_string(cursor).data);
    get_string(cursor);                                       /* broadcast address */
    skip(cursor, (release >= RELEASE_25_05 ? 2 : 0) + 2 + 4); /* certificate flags, port, next state */
    node->state = get(cursor, 4);
    get_string(cursor);                                   /* version */
    skip(cursor, 5 * 2 + 8 + 4);                          /* CPU layout, memory, disk */
    skip_strings(cursor, 1 + (release >= RELEASE_24_05)); /* GPU specification, MCS label */
    skip(cursor, 4 + 2 + 4 + 8);                          /* owner, what is set aside for the system */
    get_string(cursor);
    skip(cursor,
         (release >= RELEASE_22_05 ? 2 : 0) + 4 + 8 + 4); /* effective CPUs, load, free memory, weight */
    skip(cursor, (release >= RELEASE_24_05 ? 2 : 0) + 4); /* cores for each GPU, who gave the reason */
    skip(cursor, (release >= RELEASE_26_05 ? 4 : 0) + 8); /* suspend time, boot time */
    skip(cursor, release >= RELEASE_21_08 ? 8 : 0);       /* last busy */
    node->reason_time = (int64_t)get(cursor, 8);
    skip(cursor, release >= RELEASE_23_02 ? 8 : 0); /* resume after */
    node->slurmd_started = (int64_t)get(cursor, 8);
    reason_parse(*cursor, release, node); /* on a copy: we can do without it */
}

static void status_parse(Cursor *cursor, NodeRecord *node) {
    node->slurmd_started = (int64_t)get(cursor, 8);
    skip(cursor, 8 + 6 * 2 + 8 + 4 + 4); /* last message, debug level and CPU layout, memory, disk, PID */
    TEXT_COPY(node->name, get_string(cursor).data);
}

static Outcome persistent_parse(Cursor *cursor, Reply *reply) {
    TEXT_COPY(reply->node.reason, get_string(cursor).data);
    skip(cursor, 2);
    reply->code = get(cursor, 4);
    if (reply->code == 0)
        return OUTCOME_OK;
    return text_after(reply->node.reason, "Failed to unpack") ? OUTCOME_REJECTED : OUTCOME_DECLINED;
}

static Outcome frame_parse(const Request *request, Cursor *cursor, Reply *reply, ConfFiles *files) {
    skip(cursor, 4);
    unsigned release = get(cursor, 2) >> 8;
    if (request->type == REQUEST_PERSISTENT)
        return persistent_parse(cursor, reply);

    unsigned type = header_parse(cursor, release);
    if (type == REPLY_CODE)
        reply->code = get(cursor, 4);
    if (release != request->release && reply->code != CODE_TLS_REQUIRED) {
        /* A controller may also speak its own release when it refuses a credential of one that it supports.
         */
        unsigned supported = release >= RELEASE_24_11 ? 3 : 2;

        reply->release = release;
        if (request->release > release || request->release + supported < release) {
            cursor->failed = false;
            return OUTCOME_WRONG_VERSION;
        }
    }
    if (type == REPLY_CODE)
        return code_outcome(reply->code);
    if (type == REPLY_CONTROL && request->type == REQUEST_CONTROL)
        return skip(cursor, 2) && get(cursor, 8) != 0 ? OUTCOME_OK : OUTCOME_STANDBY;

    if (type == REPLY_CONFIG && request->type == REQUEST_CONFIG)
        config_parse(cursor, request->release, files);
    else if (type == REPLY_NODE && request->type == REQUEST_NODE)
        node_parse(cursor, request->release, &reply->node);
    else if (type == REPLY_SLURMD_STATUS && request->type == REQUEST_SLURMD_STATUS)
        status_parse(cursor, &reply->node);
    else
        return OUTCOME_UNCLEAR;
    return OUTCOME_OK;
}

void reply_parse(const Request *request, const void *data, size_t size, Reply *reply, ConfFiles *files) {
    static const char http_refusal[] = "Invalid HTTP method";

    *reply = (Reply){.outcome = OUTCOME_CLOSED};
    if (size == 0)
        return;
    if (size < REPLY_PREFIX_SIZE || reply_size(request, data) == 0) {
        /* From 25.11 a controller takes a protocol version that it does not support for HTTP. */
        bool slurm = memmem(data, size, http_refusal, strlen(http_refusal)) &&
                     memmem(data, size, " 405 NOT ALLOWED", 16);

        reply->outcome = slurm ? OUTCOME_WRONG_VERSION : OUTCOME_NOT_SLURM;
        return;
    }

    Cursor cursor = {data, (const uint8_t *)data + size, false};
    Outcome outcome = frame_parse(request, &cursor, reply, files);
    reply->outcome = cursor.failed ? OUTCOME_UNCLEAR : outcome;
}

bool reply_says_busy(const Reply *reply) {
    return reply->code == CODE_BACK_OFF || reply->code == CODE_DROPPED;
}

static void time_sanitize(int64_t *time) {
    if (*time < 0 || *time > (int64_t)1 << 40)
        *time = 0;
}

void reply_sanitize(Reply *reply) {
    if ((unsigned)reply->outcome > OUTCOME_OK)
        reply->outcome = OUTCOME_UNCLEAR;
    time_sanitize(&reply->node.controller_time);
    time_sanitize(&reply->node.slurmd_started);
    time_sanitize(&reply->node.reason_time);
    TEXT_TERMINATE(reply->node.name);
    TEXT_TERMINATE(reply->node.address);
    TEXT_TERMINATE(reply->node.reason);
}
