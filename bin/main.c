/* slurmd-wait-ready: the command line. */

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/worker.h"
#include "build-config.h"
#include "systemd/syntax.h"
#include "verbs.h"

#define NAME "slurmd-wait-ready"
#define WATCH_INTERVAL (5 * SEC)

static const char help[] =
    "Usage: " NAME " [wait] [--registered] [--timeout=SEC] [OPTION...]\n"
    "       " NAME " check [--watch[=SEC]] [OPTION...]\n"
    "       " NAME " explain\n"
    "       " NAME " validate [FILE...]\n"
    "\n"
    "  wait             Wait until slurmd could start (the default)\n"
    "  check            Say what, if anything, keeps this node from running jobs\n"
    "  explain          Show what the generator adds to the units here, and why\n"
    "  validate         Check the settings, or these settings files\n"
    "\n"
    "  --registered     Wait until the running slurmd is registered instead\n"
    "  --timeout=SEC    Give up after this long; 0 looks once, infinity never gives up\n"
    "  --watch[=SEC]    Check every 5 seconds, and print each change with its time\n"
    "  --ignore=CAUSES  For check: pass over these causes, separated by commas\n"
    "  --unit=NAME      Another unit: sackd, slurmd@NAME, or (for check) slurmctld\n"
    "  --format=FORMAT  text, quiet, json or prometheus\n"
    "  --json           One line of JSON\n"
    "  -q, --quiet      One line with the root cause, or nothing if all is well\n"
    "  -h, --help       Show this help\n"
    "  --version        Show the version\n"
    "\n"
    "Exit status: 0 ready (warnings allowed), 1 not ready, 2 bad usage or settings.\n";

static const struct option options[] = {
    {"registered", no_argument, NULL, 'r'},   {"timeout", required_argument, NULL, 't'},
    {"watch", optional_argument, NULL, 'w'},  {"unit", required_argument, NULL, 'u'},
    {"format", required_argument, NULL, 'f'}, {"json", no_argument, NULL, 'j'},
    {"quiet", no_argument, NULL, 'q'},        {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},      {"ignore", required_argument, NULL, 'i'},
    {"pid-file", no_argument, NULL, 'p'},     {0},
};

typedef struct Verb {
    const char *name;
    int (*run)(const Arguments *arguments);
    const char *options; /* the letters of those that it takes */
    bool internal;
} Verb;

static const Verb verbs[] = {
    {"wait", verb_wait, "rtufjq", false},     {"check", verb_check, "wiufjq", false},
    {"explain", verb_explain, "", false},     {"validate", verb_validate, "", false},
    {"condition", verb_condition, "u", true}, {"gate", verb_gate, "u", true},
    {"exec", verb_exec, "p", true},           {"ready", verb_ready, "u", true},
    {"confirm", verb_confirm, "u", true},     {"stopped", verb_stopped, "u", true},
    {"watch", verb_watch, "u", true},
};

static _Noreturn void usage_error(const char *message) {
    if (message)
        fprintf(stderr, NAME ": %s\n", text_sanitize(arena_strdup(message)));
    fputs("Try '" NAME " --help'.\n", stderr);
    exit(EXIT_USAGE);
}

bool settings_complain(Strings errors) {
    LIST_FOREACH(error, errors)
        fprintf(stderr, NAME ": %s\n", *error);
    return errors.count > 0;
}

static usec_t timespan_parse(const char *text, usec_t least) {
    usec_t span = syntax_timespan(text);

    if (span < least)
        usage_error(arena_printf("'%s' is not a time such as 30 or 5min%s", text,
                                 least ? ", of at least a second" : ""));
    return span;
}

static Format format_parse(const char *text) {
    static const char *const names[] = {"text", "quiet", "json", "prometheus"};

    for (Format format = 0; format < ELEMENTSOF(names); format++)
        if (streq(text, names[format]))
            return format;
    usage_error(arena_printf("'%s' is not a format; use text, quiet, json or prometheus", text));
}

static const char *unit_parse(const char *text) {
    static const char valid[] = DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ:-_.\\@";

    if (strchr(".@", *text) || text[strspn(text, valid)] || strlen(text) > 200)
        usage_error(arena_printf("'%s' is not the name of a unit", text));
    return text_ends_with(text, ".service") ? text : arena_printf("%s.service", text);
}

static void ignored_parse(const char *text, Treatment treatments[CAUSE_COUNT]) {
    const char *problem = treatments_set(treatments, text, TREAT_IGNORE);

    if (problem)
        usage_error(problem);
}

static void option_apply(int option, Arguments *arguments) {
    switch (option) {
    case 'r':
        arguments->registered = true;
        break;
    case 't':
        arguments->timeout = timespan_parse(optarg, 0);
        break;
    case 'w':
        arguments->watch = optarg ? timespan_parse(optarg, SEC) : WATCH_INTERVAL;
        break;
    case 'u':
        arguments->unit = unit_parse(optarg);
        break;
    case 'i':
        ignored_parse(optarg, arguments->treatments);
        break;
    case 'f':
        arguments->format = format_parse(optarg);
        break;
    case 'j':
        arguments->format = FORMAT_JSON;
        break;
    case 'q':
        arguments->format = FORMAT_QUIET;
        break;
    case 'p':
        arguments->pid_file = true;
        break;
    case 'h':
    case 'V':
        fputs(option == 'h' ? help : NAME " " PROJECT_VERSION "\n", stdout);
        exit(EXIT_SUCCESS);
    default:
        usage_error(NULL);
    }
}

static const Verb *parse_argv(int argc, char *argv[], Arguments *arguments) {
    bool given[ELEMENTSOF(options)] = {0};
    const Verb *verb = verbs;

    for (int option; (option = getopt_long(argc, argv, "hq", options, NULL)) >= 0;) {
        option_apply(option, arguments);
        for (size_t i = 0; i < ELEMENTSOF(options); i++)
            given[i] = given[i] || options[i].val == option;
    }

    const char *name = optind < argc ? argv[optind++] : "wait";
    while (!streq(verb->name, name))
        if (++verb == verbs + ELEMENTSOF(verbs))
            usage_error(arena_printf("'%s' is not a command", name));
    for (size_t i = 0; i < ELEMENTSOF(options); i++)
        if (given[i] && !strchr(verb->options, options[i].val))
            usage_error(arena_printf("%s does not take --%s", name, options[i].name));

    arguments->operands = argv + optind;
    if (verb->run != verb_validate && (optind < argc) != (verb->run == verb_exec))
        usage_error(optind < argc ? arena_printf("unexpected argument '%s'", argv[optind])
                                  : "exec needs a command");
    if (verb->internal && !getenv("INVOCATION_ID"))
        usage_error(arena_printf("%s is for systemd to run%s", name,
                                 verb->run == verb_watch ? "; did you mean check --watch?" : ""));
    if (arguments->watch && arguments->format == FORMAT_PROMETHEUS)
        usage_error("--watch does not go with --format=prometheus");
    return verb;
}

/* Undoes what a caller may have done to us. */
static void process_prepare(void) {
    signal(SIGCHLD, SIG_DFL); /* or no child's status can be read */

    /* A pipe to a worker must not get the number of a closed standard descriptor. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char *argv[]) {
    Arguments arguments = {.unit = "slurmd.service", .timeout = -1};
    const Verb *verb = parse_argv(argc, argv, &arguments);

    if (verb->run != verb_exec)
        process_prepare();

    int status = verb->run(&arguments);
    /* systemd would report a worker that is still on its way out as a left-over process. */
    if (verb->internal)
        workers_reap();
    if (fflush(stdout) != 0) {
        perror(NAME ": cannot write");
        return EXIT_USAGE;
    }
    return status;
}
