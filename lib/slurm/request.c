#include "slurm/request.h"

#include "slurm/k12.h"

#define FIELDS_MAX 64 /* room for all but the strings */
#define FLAGS_SLURMDBD 0x03
#define SHOW_HIDDEN_AND_FUTURE 0x81

static void put(Buffer *buffer, uint64_t value, size_t size) {
    while (size-- > 0)
        buffer->data[buffer->size++] = (char)(value >> (8 * size));
}

static void put_bytes(Buffer *buffer, const void *data, size_t size) {
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

static void put_string(Buffer *buffer, const char *text) {
    put(buffer, strlen(text) + 1, 4);
    put_bytes(buffer, text, strlen(text) + 1);
}

static Buffer body_build(const Request *request) {
    const char *name = request->name ?: "";
    Buffer body = {.data = arena_alloc(FIELDS_MAX + strlen(name))};

    if (request->type == REQUEST_CONFIG) {
        put(&body, request->for_slurmd, 4);
        if (request->release >= RELEASE_25_05)
            put(&body, 0, 2); /* sackd's port */
    } else if (request->type == REQUEST_NODE) {
        put_string(&body, name);
        put(&body, SHOW_HIDDEN_AND_FUTURE, 2);
    } else if (request->type == REQUEST_PERSISTENT) {
        put(&body, request->release << 8, 2);
        put_string(&body, name);
        put(&body, 1, 2); /* a connection to slurmdbd */
        put(&body, 0, 2); /* no port: with one, slurmdbd would take us for the cluster's controller */
    }
    return body;
}

/* What ties the credential to this request. Before 22.05 Slurm accepts only the message type. */
static int binding_build(const Request *request, Buffer body, Buffer *binding) {
    const uint8_t type[] = {request->type >> 8, request->type & 0xff};
    uint8_t digest[K12_SIZE];

    *binding = (Buffer){.data = arena_alloc(1 + K12_SIZE)};
    if (request->release < RELEASE_22_05) {
        put(binding, 1, 1);
        put_bytes(binding, &(uint16_t){request->type}, sizeof(uint16_t)); /* in host order */
        return 0;
    }
    if (k12(body.data, body.size, type, sizeof(type), digest) < 0)
        return -EINVAL;
    put(binding, 2, 1);
    put_bytes(binding, digest, sizeof(digest));
    return 0;
}

int request_build(const Request *request, const Auth *auth, Buffer *frame, const char **why) {
    Buffer body = body_build(request), binding;
    bool slurmdbd = request->type == REQUEST_PERSISTENT;
    const char *credential = "the name is too long";
    int r = binding_build(request, body, &binding);

    if (r == 0)
        r = credential_make(auth, request->release, binding, &credential);
    if (r < 0) {
        *why = credential;
        return r;
    }

    *frame = (Buffer){.data = arena_alloc(FIELDS_MAX + strlen(credential) + body.size), .size = 4};
    if (slurmdbd)
        put(frame, request->type, 2);
    put(frame, request->release << 8, 2);
    put(frame, slurmdbd ? FLAGS_SLURMDBD : 0, 2);
    if (request->release < RELEASE_22_05)
        put(frame, 0, 2); /* message index */
    put(frame, request->type, 2);
    put(frame, body.size, 4);
    put(frame, 0, 6); /* no forwarding, no replies of others, no origin */
    put(frame, auth->kind, 4);
    put_string(frame, credential);
    put_bytes(frame, body.data, body.size);
    put(&(Buffer){.data = frame->data}, frame->size - 4, 4);
    return 0;
}
