#include "slurm/token.h"

#include <json.h>
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <nettle/version.h>
#include <sys/utsname.h>

#include "base/step.h"
#include "base/text.h"
#include "base/worker.h"
#include "slurm/config.h"

#define KEY_FILE_MAX (1 * MIB)
#define DEFAULT_TTL 60

typedef struct Order {
    const Auth *auth;
    unsigned release;
    Buffer payload;
} Order;

typedef struct Token {
    int status;
    char text[2048];
} Token;

static char *base64(const void *data, size_t size) {
    char *text = arena_alloc(BASE64_ENCODE_RAW_LENGTH(size) + 1);

    base64_encode_raw(text, size, data);
    return text;
}

static char *translate(char *text, const char from[2], const char to[2]) {
    for (char *at = text; *at; at++)
        if (*at == from[0] || *at == from[1])
            *at = to[*at == from[1]];
    return text;
}

static char *base64url(const void *data, size_t size) {
    char *text = base64(data, size);

    text[strcspn(text, "=")] = '\0';
    return translate(text, "+/", "-_");
}

static const char *member_text(json_object *object, const char *name) {
    json_object *member;

    return json_object_object_get_ex(object, name, &member) ? json_object_get_string(member) : NULL;
}

/* Replaces the text of a key set by its signing key, and names that in `header`. */
static int key_choose(Buffer *key, json_object *header) {
    json_object *keys, *chosen = NULL;
    struct base64_decode_ctx decoder;

    if (!json_object_object_get_ex(json_tokener_parse(key->data), "keys", &keys) ||
        !json_object_is_type(keys, json_type_array))
        return -EINVAL;
    for (size_t i = 0; i < json_object_array_length(keys); i++)
        if (i == 0 || strcaseeq(member_text(json_object_array_get_idx(keys, i), "use"), "default"))
            chosen = json_object_array_get_idx(keys, i);

    const char *id = member_text(chosen, "kid"), *encoded = member_text(chosen, "k");
    if (!id || !encoded)
        return -EINVAL;
    json_object_object_add(header, "kid", json_object_new_string(id));
    base64_decode_init(&decoder);
    return base64_decode_update(&decoder, &key->size, (uint8_t *)key->data, strlen(encoded),
                                translate(arena_strdup(encoded), "-_", "+/"))
               ? 0
               : -EINVAL;
}

static char *part_encode(json_object *object) {
    const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN);

    return base64url(text, strlen(text));
}

static json_object *claims_make(const Order *order) {
    json_object *claims = json_object_new_object();
    struct utsname host;

    uname(&host);
    json_object_object_add(claims, "iat", json_object_new_int64(time(NULL)));
    json_object_object_add(claims, "exp",
                           json_object_new_int64(time(NULL) + (order->auth->ttl ?: DEFAULT_TTL)));
    json_object_object_add(claims, "ver", json_object_new_int64(order->release << 8));
    json_object_object_add(claims, "ruid", json_object_new_int64(UINT32_MAX));
    json_object_object_add(claims, "context", json_object_new_string("auth"));
    json_object_object_add(claims, "uid", json_object_new_int64(geteuid()));
    json_object_object_add(claims, "gid", json_object_new_int64(getegid()));
    json_object_object_add(claims, "host", json_object_new_string(hostname_short(host.nodename)));
    json_object_object_add(claims, "payload",
                           json_object_new_string(base64(order->payload.data, order->payload.size)));
    return claims;
}

static void token_sign(void *result, const void *argument) {
    const Order *order = argument;
    Token *token = result;
    json_object *header = json_object_new_object();
    uint8_t signature[SHA256_DIGEST_SIZE];
    struct hmac_sha256_ctx hmac;
    Buffer key;

    json_object_object_add(header, "alg", json_object_new_string("HS256"));
    json_object_object_add(header, "typ", json_object_new_string("JWT"));
    token->status = file_read(order->auth->path, KEY_FILE_MAX, &key);
    if (token->status == 0 && order->auth->jwks)
        token->status = key_choose(&key, header);
    if (token->status == 0 && key.size == 0)
        token->status = -EINVAL;
    if (token->status < 0)
        return;

    const char *signed_part = arena_printf("%s.%s", part_encode(header), part_encode(claims_make(order)));
    hmac_sha256_set_key(&hmac, key.size, (const uint8_t *)key.data);
    hmac_sha256_update(&hmac, strlen(signed_part), (const uint8_t *)signed_part);
#if NETTLE_VERSION_MAJOR >= 4
    hmac_sha256_digest(&hmac, signature);
#else
    hmac_sha256_digest(&hmac, sizeof(signature), signature);
#endif
    if (!TEXT_COPY(token->text, arena_printf("%s.%s", signed_part, base64url(signature, sizeof(signature)))))
        token->status = -EINVAL;
}

int token_make(const Auth *auth, unsigned release, Buffer payload, const char **text) {
    Token token = {0};

    /* In a process of its own, so that the key is never in memory that a worker without privileges inherits.
     */
    int r = worker_run(token_sign, &(Order){auth, release, payload}, &token, sizeof(token), step_patience());
    if (r == 0)
        r = token.status;
    *text = r == 0 ? arena_strdup(token.text) : r == -EINVAL ? "it holds no usable key" : file_strerror(r);
    return r == 0 || r == -EACCES || r == -ETIMEDOUT ? r : -EINVAL;
}
