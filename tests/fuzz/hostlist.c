/* A name, a newline and a host list. Counting, finding and indexing must agree. */

#include "slurm/hostlist.h"
#include "base/text.h"
#include "fuzz.h"

void fuzz_one(const char *data, size_t size) {
    const char *name = input_take(&data, &size, '\n').data, *list = arena_strndup(data, size);
    int64_t count = hostlist_count(list), found = hostlist_find(list, name);

    if (found >= 0)
        REQUIRE(streq(hostlist_nth(list, found), name));
    if (count < 0)
        return;
    REQUIRE(found == -ENOENT || (found >= 0 && found < count));
    REQUIRE(!hostlist_nth(list, count));

    const int64_t positions[] = {0, count / 3, count - 1};
    for (size_t i = 0; count > 0 && i < ELEMENTSOF(positions); i++) {
        const char *nth = hostlist_nth(list, positions[i]);

        REQUIRE(nth);
        found = hostlist_find(list, nth);
        REQUIRE(found >= 0 && found <= positions[i] && streq(hostlist_nth(list, found), nth));
    }
}
