/* Runs a target on each file in a directory, for compilers that have no libFuzzer. */

#include "base/path.h"
#include "fuzz.h"

int main(int argc, char *argv[]) {
    Strings names;

    REQUIRE(argc == 2 && directory_list(argv[1], &names) == 0 && names.count > 0);
    LIST_FOREACH(name, names) {
        Buffer input;

        fprintf(stderr, "%s\n", *name);
        REQUIRE(file_read(path_join(argv[1], *name), MIB, &input) == 0);
        LLVMFuzzerTestOneInput(memcpy(arena_alloc(input.size), input.data, input.size), input.size);
    }
    return EXIT_SUCCESS;
}
