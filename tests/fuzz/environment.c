/* An environment file, and the command line that slurmd gets from it. */

#include "systemd/environment.h"
#include "fuzz.h"
#include "slurm/endpoints.h"
#include "slurm/options.h"

void fuzz_one(const char *data, size_t size) {
    Strings environment = {0};

    environment_parse(data, size, size % 2, &environment);
    LIST_FOREACH(entry, environment)
        REQUIRE(strchr(*entry, '=') > *entry && strlen(*entry) <= size);

    Strings argv = environment_expand(environment, strings_split("slurmd $SLURMD_OPTIONS x${A}y", " "));
    REQUIRE(argv.count >= 2 && !argv.items[argv.count]);

    Options options = options_parse(DAEMON_SLURMD, RELEASE_26_05, argv);
    if (options.conf_server)
        endpoints_from_list(options.conf_server, &(Endpoints){0});
}
