#include <stdio.h>

#include "build-config.h"
#include "verbs.h"

/* Without an output directory, the generator prints what it would write. */
int verb_explain(const Arguments *arguments) {
    execl(GENERATOR_PATH, GENERATOR_PATH, NULL);
    perror("slurmd-wait-ready: cannot run " GENERATOR_PATH);
    return EXIT_USAGE;
}
