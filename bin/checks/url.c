/* URL=: a 2xx answer to a GET. libcurl brings some thirty libraries with it, so only this worker loads it. */

#include <curl/curl.h>
#include <dlfcn.h>

#include "base/step.h"
#include "base/worker.h"
#include "checks.h"

typedef struct Response {
    uint8_t loaded;
    long status;
    char error[CURL_ERROR_SIZE];
} Response;

/* The status is all that we want, so the first byte of a body ends the transfer. */
static size_t body_refuse(const char *data, size_t size, size_t count, void *context) {
    return 0;
}

static void url_get(void *result, const void *url) {
    Response *response = result;
    void *library = dlopen("libcurl.so.4", RTLD_LAZY) ?: dlopen("libcurl-gnutls.so.4", RTLD_LAZY);

    if (!library)
        return;

    CURL *(*init)(void) = dlsym(library, "curl_easy_init");
    CURLcode (*set)(CURL *, CURLoption, ...) = dlsym(library, "curl_easy_setopt");
    CURLcode (*perform)(CURL *) = dlsym(library, "curl_easy_perform");
    CURLcode (*get)(CURL *, CURLINFO, ...) = dlsym(library, "curl_easy_getinfo");

    worker_close_inherited();
    privileges_drop();
    response->loaded = true;

    CURL *curl = init();
    set(curl, CURLOPT_URL, url);
    set(curl, CURLOPT_PROXY, "");
    set(curl, CURLOPT_USERAGENT, "slurmd-wait-ready");
    set(curl, CURLOPT_ERRORBUFFER, response->error);
    set(curl, CURLOPT_WRITEFUNCTION, body_refuse);
    perform(curl);
    get(curl, CURLINFO_RESPONSE_CODE, &response->status);
}

/* Without the user, the password, and the query, which may hold a token. */
static const char *url_redact(const char *url) {
    const char *host = strstr(url, "://") + 3, *at = strrchr(host, '@');
    const char *rest = at ? at + 1 : host;
    size_t size = strcspn(rest, "?#");

    if (at && at > host + strcspn(host, "?#")) /* which side of it is secret cannot be told */
        return arena_printf("%.*s***", (int)(host - url), url);
    return arena_printf("%.*s%s%.*s%s", (int)(host - url), url, at ? "***@" : "", (int)size, rest,
                        rest[size] ? "?***" : "");
}

void gate_url(Node *node, const char *url) {
    const char *shown = url_redact(url);
    Response response = {0};
    int r = worker_run(url_get, url, &response, sizeof(response), step_patience());

    TEXT_TERMINATE(response.error);
    if (r == -ETIMEDOUT) {
        step_overran();
        GATE_CLOSED(node, URL_FAILED,
                    arena_printf("%s does not answer within %d s", shown, (int)(step_patience() / SEC)));
    } else if (r < 0) {
        FOUND(node, UNVERIFIED, arena_printf("The request for %s crashed", shown));
    } else if (!response.loaded) {
        FOUND(node, UNVERIFIED, arena_printf("%s is not checked, since libcurl is not installed", shown),
              "Install libcurl.");
    } else if (response.status / 100 == 2) {
        node_passed(node, arena_printf("%s answers %ld", shown, response.status));
    } else {
        GATE_CLOSED(node, URL_FAILED,
                    response.status ? arena_printf("%s answers %ld", shown, response.status)
                                    : arena_printf("%s: %s", shown, response.error));
    }
}
