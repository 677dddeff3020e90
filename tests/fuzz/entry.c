#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();

    fuzz_one((const char *)data, size);
    arena_release(mark);
    return 0;
}
