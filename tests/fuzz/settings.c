/* A settings file. Errors must be safe to show, and only a trusted file may name commands and URLs. */

#include "policy/settings.h"
#include "base/text.h"
#include "fuzz.h"

void fuzz_one(const char *data, size_t size) {
    Settings settings = settings_default();
    bool trusted = size % 2;

    settings_parse(&settings, data, size, "file", trusted);
    REQUIRE(settings.timeout > 0 && settings.timeout <= FOREVER && settings.gates.count <= GATES_MAX);
    LIST_FOREACH(gate, settings.gates)
        REQUIRE(*gate->value && (trusted || (gate->kind != GATE_COMMAND && gate->kind != GATE_URL)));
    LIST_FOREACH(error, settings.errors) {
        REQUIRE(text_after(*error, "file:") && streq(text_sanitize(arena_strdup(*error)), *error));
        for (const char *at = *error; *at; at++)
            REQUIRE((unsigned char)*at >= ' ' && *at != 0x7f);
    }
}
