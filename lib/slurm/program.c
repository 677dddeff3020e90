#include "slurm/program.h"

#include <inttypes.h>

#include "base/spawn.h"
#include "base/text.h"
#include "build-config.h"
#include "slurm/service.h"

#define LIBRARY_MAX (256 * MIB) /* with debugging symbols */

typedef struct Remembered {
    uint64_t fingerprint;
    char library[512];
    Program program;
} Remembered;

static uint64_t files_fingerprint(const char *program, const char *library) {
    return file_fingerprint(file_fingerprint(hash_text(sizeof(Remembered), PROJECT_VERSION), program),
                            library);
}

/* What it prints for -V, which sackd lacks. */
static char *program_output(const ProgramQuery *query, const char *variable) {
    Buffer output;
    Spawn spawn = {
        .argv = (char *[]){arena_strdup(query->path), arena_strdup("-V"), NULL},
        .variable = variable,
        .another = query->library_path ? arena_printf("LD_LIBRARY_PATH=%s", query->library_path) : NULL,
        .unprivileged = query->unprivileged || query->library_path,
    };

    return spawn_run(&spawn, &output) == 0 ? output.data : NULL;
}

/* Slurm's common code is a library of its own unless it was built --without-shared-libslurm. */
static const char *library_find(const ProgramQuery *query) {
    const char *libraries = program_output(query, "LD_TRACE_LOADED_OBJECTS=1");
    Strings words = strings_split(libraries, WHITESPACE);

    LIST_FOREACH(word, words)
        if (**word == '/' && strstr(*word, "/libslurmfull"))
            return *word;
    return libraries ? query->path : NULL;
}

static bool is_version(const char *text) {
    return strspn(text, DIGITS) == 2 && text[2] == '.' && strspn(text + 3, DIGITS) == 2 && text[5] == '.' &&
           strspn(text + 6, DIGITS) > 0;
}

static bool is_default_conf(const char *text) {
    return *text == '/' && text_ends_with(text, "/slurm.conf") &&
           !text_ends_with(text, "/slurm/conf/slurm.conf") && !streq(text, "/slurm.conf") &&
           !strchr(text, '%');
}

/* The one string constant that passes `test`; NULL if there is none, or a choice. It must have a dot in it,
 * which is quick to look for. */
static const char *constant_find(Buffer image, bool (*test)(const char *text)) {
    const char *found = NULL, *end = image.data + image.size;

    for (const char *at = image.data, *dot; at < end && (dot = memchr(at, '.', end - at));) {
        const char *before = memrchr(at, '\0', dot - at), *text = before ? before + 1 : at;

        at = memchr(dot, '\0', end - dot);
        if (!at)
            break;
        if (!test(text))
            continue;
        if (found && !streq(found, text))
            return NULL;
        found = text;
    }
    return found;
}

static const char *version_ask(const ProgramQuery *query) {
    Strings words =
        strings_split(query->daemon == DAEMON_SACKD ? NULL : program_output(query, NULL), WHITESPACE);

    LIST_FOREACH(word, words)
        if (is_version(*word))
            return *word;
    return NULL;
}

/* Returns whether nothing went wrong that might not go wrong again. */
static bool program_examine(const ProgramQuery *query, Remembered *facts) {
    Program *program = &facts->program;
    Buffer image = {(char *)"", 0};

    TEXT_COPY(facts->library, library_find(query));
    facts->fingerprint = files_fingerprint(query->path, facts->library);
    file_map(facts->library, LIBRARY_MAX, &image);
    TEXT_COPY(program->default_conf, constant_find(image, is_default_conf));

    /* A linker may merge the version with a longer string. Asking takes as long as all checks. */
    TEXT_COPY(program->version, constant_find(image, is_version) ?: version_ask(query));
    program->release = release_from_version(program->version);
    return image.size > 0 && *program->version;
}

int program_inspect(const ProgramQuery *query, Program *program) {
    const char *cache = arena_printf(RUNTIME_DIRECTORY "/program-%016" PRIx64,
                                     hash_text(hash_text(0, query->path), query->library_path));
    Remembered facts;

    *program = (Program){0};
    int r = program_is_script(query->path);
    if (r != 0) {
        program->script = r > 0;
        return MIN(r, 0);
    }

    r = file_read_start(cache, &facts, sizeof(facts));
    TEXT_TERMINATE(facts.library);
    if (r != sizeof(facts) || facts.fingerprint != files_fingerprint(query->path, facts.library)) {
        memset(&facts, 0, sizeof(facts));
        if (program_examine(query, &facts) && query->remember)
            file_write_atomic(cache, &facts, sizeof(facts));
    }
    *program = facts.program;
    return 0;
}
