#include "memory.h"

#include <stdlib.h>

#include "base/text.h"
#include "build-config.h"

static uint64_t format(void) {
    return hash_text(sizeof(Memory) + CAUSE_COUNT, PROJECT_VERSION);
}

const char *memory_path(const char *unit) {
    return arena_printf(RUNTIME_DIRECTORY "/%s", unit);
}

void memory_load(const char *unit, Memory *memory) {
    int r = file_read_start(memory_path(unit), memory, sizeof(*memory));

    if (r != sizeof(*memory) || memory->format != format())
        memset(memory, 0, sizeof(*memory));
}

void memory_save(const char *unit, Memory *memory, Phase phase) {
    memory->format = format();
    memory->phase = phase;
    memory->phase_began = now();

    /* On a full /run, no memory is better than an old one. */
    if (file_write_atomic(memory_path(unit), memory, sizeof(*memory)) < 0)
        unlink(memory_path(unit));
}

void memory_claim(Memory *memory) {
    memory->invocation = hash_text(0, getenv("INVOCATION_ID"));
    memory->start_began = now();
}

bool memory_is_of_this_start(const Memory *memory) {
    return memory->invocation == hash_text(0, getenv("INVOCATION_ID"));
}

void contact_forget(Contact *contact) {
    contact->fingerprint = 0;
    contact->config_fetched = 0;
}
