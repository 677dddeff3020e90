#include "slurm/release.h"

#include "base/arena.h"
#include "base/text.h"

static const char *const names[] = {"20.11", "21.08", "22.05", "23.02", "23.11",
                                    "24.05", "24.11", "25.05", "25.11", "26.05"};

Release release_from_version(const char *version) {
    for (size_t i = 0; i < ELEMENTSOF(names); i++)
        if (text_after(text_after(version, names[i]), "."))
            return RELEASE_20_11 + i;
    return RELEASE_UNKNOWN;
}

const char *release_name(unsigned release) {
    return release - RELEASE_20_11 < ELEMENTSOF(names) ? names[release - RELEASE_20_11]
                                                       : arena_printf("of protocol %u", release);
}
