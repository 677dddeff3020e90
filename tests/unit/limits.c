/* The limits in docs/limits.md: what is just past one is refused, and the worst input within them is cheap.
 * Each test runs under caps that a quadratic algorithm would exceed many times over. */

#include <sys/resource.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "policy/settings.h"
#include "slurm/exchange.h"
#include "slurm/hostlist.h"
#include "slurm/service.h"
#include "systemd/environment.h"
#include "test.h"

#define CPU_SECONDS 20
#define MEMORY (512 * MIB)
#define BASE "SlurmctldHost=ctl\nNodeName=host\n"

static int capped_setup(void **state) {
    struct rlimit cpu = {clock_read(CLOCK_PROCESS_CPUTIME_ID) / SEC + CPU_SECONDS, RLIM_INFINITY};

#ifndef SANITIZED /* the sanitizer reserves terabytes */
    if (setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY, MEMORY}) < 0)
        return -1;
#endif
    return setrlimit(RLIMIT_CPU, &cpu) ?: test_setup(state);
}

#define CAPPED(function) cmocka_unit_test_setup_teardown(function, capped_setup, test_teardown)

/* `head`, and then `text` as often as fits in `size`. */
static char *filled(const char *head, const char *text, size_t size) {
    return arena_printf("%s%s", head, repeat(text, (size - strlen(head)) / strlen(text)));
}

static const char *problem_reading(const ConfFiles *fetched) {
    SlurmConfig *config = arena_alloc(sizeof(*config));
    ArenaMark mark = arena_mark();

    config_read(&(ConfigQuery){DAEMON_SLURMD, RELEASE_26_05, &(Options){.node_name = "absent"}, "host"},
                "slurm.conf", fetched, config);
    arena_release(mark);
    return config->problem;
}

static const char *problem_in(const char *text) {
    ConfFile files[] = {{"slurm.conf", {(char *)text, strlen(text)}}, {"empty", {(char *)"", 0}}};

    return problem_reading(&(ConfFiles){files, ELEMENTSOF(files)});
}

static void size_of_all_config_files(void **state) {
    static const char text[] = BASE "Include rest\n";

    scratch_write("slurm.conf", text);
    scratch_write("rest", "#");
    assert_int_equal(truncate("rest", CONF_SIZE_MAX - strlen(text)), 0);
    assert_text(problem_reading(NULL), "");
    assert_int_equal(truncate("rest", CONF_SIZE_MAX - strlen(text) + 1), 0);
    assert_text(problem_reading(NULL),
                "slurm.conf:3: cannot include ./rest: the configuration is over 64 MiB");
    assert_text(problem_in(repeat(repeat("\n", KIB), CONF_SIZE_MAX / KIB + 1)),
                "slurm.conf: the configuration is over 64 MiB");
}

static void depth_of_includes(void **state) {
    scratch_write("slurm.conf", BASE "Include 1");
    for (int depth = 1; depth < CONF_DEPTH_MAX; depth++)
        scratch_write(arena_printf("%d", depth), arena_printf("Include %d", depth + 1));
    scratch_write("16", "");
    assert_text(problem_reading(NULL), "");
    scratch_write("16", "Include 1");
    assert_text(problem_reading(NULL), "./16:1: Include is nested more than 16 deep");
}

static void number_of_includes(void **state) {
    const char *most = arena_printf(BASE "%s", repeat("Include empty\n", CONF_FILES_MAX));

    assert_text(problem_in(most), "");
    assert_text(problem_in(arena_printf("%sInclude /local", most)),
                "slurm.conf:4099: more than 4096 files are included");

    /* Ten files that would make 10^10 includes. */
    for (int depth = 0; depth < 10; depth++)
        scratch_write(depth ? arena_printf("%d", depth) : "slurm.conf",
                      repeat(arena_printf("Include %d\n", depth + 1), 10));
    scratch_write("10", "");
    assert_true(text_ends_with(problem_reading(NULL), "more than 4096 files are included"));
}

static void worst_configs(void **state) {
    static const char *const shapes[][2] = {
        {BASE, "NodeName=n[1-65536] Port=1\n"}, {BASE "NodeName=n", " Port=1"}, {BASE "NodeName=n", " A=\"b"},
        {BASE "NodeName=n", ",n[1-9]"},         {BASE "A=", "b\\\n"},           {BASE "A=b", "\\\\\\#"},
    };

    for (size_t i = 0; i < ELEMENTSOF(shapes); i++)
        assert_text(problem_in(filled(shapes[i][0], shapes[i][1], 4 * MIB)), "");
    assert_text(problem_in(filled(BASE "ClusterName=ab\n", arena_printf("Include /%s\n", repeat("%c", 2000)),
                                  4 * MIB)),
                "");
    assert_text(problem_in(filled(BASE "ClusterName=ab\nInclude ", "%c", MIB)),
                "slurm.conf:4: the name in Include is too long");
    assert_true(strstr(problem_in(filled(BASE, "SlurmctldHost=a\n", MIB)), "over 16 controllers"));
}

static void host_lists(void **state) {
    static const char huge[] = "a[1-65536]b[1-65536]c[1-256]";

    assert_int_equal(hostlist_count(repeat("n[1-2]", 6)), 64);
    assert_int_equal(hostlist_count(repeat("n[1-2]", 7)), -EINVAL);
    assert_int_equal(hostlist_count("n[0-65536]"), -EINVAL);
    assert_int_equal(hostlist_count(arena_printf("n[%s]", repeat("1", 19))), -EINVAL);
    assert_int_equal(hostlist_count("a[1-65536]b[1-65536]c[1-257]"), -EINVAL);
    assert_int_equal(hostlist_count(huge), (int64_t)1 << 40);
    assert_int_equal(hostlist_find(huge, "a65536b65536c256"), ((int64_t)1 << 40) - 1);
    assert_int_equal(hostlist_find(arena_printf("n[%s2]", repeat("1,", MIB)), "n2"), MIB);
}

/* A server on the loopback that announces a frame of `size` bytes, and sends no more of it. */
static Answer answer_to_frame_of(uint32_t size) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    CLOSES int listener = socket(AF_INET, SOCK_STREAM, 0);
    const uint32_t start[] = {htonl(size - 4), htonl(RELEASE_26_05 << 24)};
    Answer answer;
    Worker worker;

    assert_int_equal(bind(listener, (void *)&address, sizeof(address)) ?: listen(listener, 1), 0);
    assert_int_equal(getsockname(listener, (void *)&address, &(socklen_t){sizeof(address)}), 0);
    scratch_write("slurm.key", repeat("k", 64));

    Exchange exchange = {"127.0.0.1",
                         ntohs(address.sin_port),
                         AF_INET,
                         {REQUEST_CONTROL, RELEASE_26_05},
                         &(Auth){AUTH_SLURM, "slurm.key"}};
    assert_int_equal(chmod("slurm.key", 0600) ?: exchange_start(&exchange, &worker, &(const char *){0}), 0);

    CLOSES int fd = accept(listener, NULL, NULL);
    assert_int_equal(write(fd, start, sizeof(start)), sizeof(start));
    shutdown(fd, SHUT_WR);
    worker_wait_any(&worker, 1);
    exchange_finish(&worker, &answer, NULL);
    return answer;
}

static void size_of_a_reply(void **state) {
    assert_int_equal(answer_to_frame_of(REPLY_SIZE_MAX).error, -ENODATA);
    assert_int_equal(answer_to_frame_of(REPLY_SIZE_MAX + 1).error, -EMSGSIZE);
}

/* Does what a check does with a unit, from its file to the daemon's options. */
static int unit_digest(const char *text) {
    ArenaMark mark = arena_mark();
    Strings environment = {0};
    Unit unit;

    scratch_write("etc/systemd/system/slurmd.service", text);

    UnitPath path = unit_path(scratch(), false);
    int r = unit_load(&path, "slurmd.service", &unit);
    if (r == 0) {
        Service service = service_from_unit(&unit);

        unit_start_timeout(&unit);
        r = service.words.count ? environment_of_unit(&unit, NULL, &environment, &(const char *){0})
                                : -ENOEXEC;
        options_parse(DAEMON_SLURMD, RELEASE_26_05, environment_expand(environment, service.words));
    }
    arena_release(mark);
    return r;
}

#define SERVICE "[Service]\nExecStart=slurmd"

static void size_of_a_unit(void **state) {
    assert_int_equal(unit_digest(filled(SERVICE, "\n", SYNTAX_FILE_MAX)), 0);
    assert_int_equal(unit_digest(filled(SERVICE, "\n", SYNTAX_FILE_MAX + 1)), -EFBIG);
}

static void worst_units(void **state) {
    static const char *const shapes[][2] = {
        {SERVICE, " a -v"},
        {SERVICE, " \\\n"},
        {SERVICE " ", "%I"},
        {SERVICE, "\nType=a"},
        {SERVICE "\nTimeoutSec=", "1y"},
        {SERVICE "\nEnvironment=", "A=b "},
    };

    for (size_t i = 0; i < ELEMENTSOF(shapes); i++)
        assert_int_equal(unit_digest(filled(shapes[i][0], shapes[i][1], SYNTAX_FILE_MAX)), 0);
}

static void environment_of_a_unit(void **state) {
    const char *file = arena_printf("\nEnvironmentFile=%s/env", scratch());
    const char *most = arena_printf(SERVICE "%s", repeat(" $A", SERVICE_VARIABLES_MAX));

    scratch_write("env", filled("A=", "a ", ENVIRONMENT_ENTRY_MAX - 1));
    assert_int_equal(unit_digest(arena_printf("%s%s", most, file)), 0);
    assert_int_equal(unit_digest(arena_printf("%s $A%s", most, file)), -ENOEXEC);
    scratch_write("env", filled("A=", "a", ENVIRONMENT_ENTRY_MAX));
    assert_int_equal(unit_digest(arena_printf("%s%s", most, file)), -EFBIG);

    scratch_write("env", filled("", "A=b\n", SYNTAX_FILE_MAX / 2));
    assert_int_equal(unit_digest(arena_printf(SERVICE "%s", repeat(file, 2))), 0);
    assert_int_equal(unit_digest(arena_printf(SERVICE "%s", repeat(file, 3))), -EFBIG);

    most = arena_printf(SERVICE "%s\nUnsetEnvironment=%s", file, repeat("B=c ", ENVIRONMENT_RULES_MAX - 1));
    assert_int_equal(unit_digest(most), 0);
    assert_int_equal(unit_digest(arena_printf("%s B", most)), -EFBIG);
}

static Settings settings_from(const char *text) {
    scratch_write("etc/slurmd-wait-ready.conf", text);
    return settings_load(scratch());
}

static void settings(void **state) {
    const char *most = arena_printf("[Wait]\n%s", repeat("Path=/a\n", GATES_MAX));

    assert_words(settings_from(most).errors, "");
    assert_words(settings_from(arena_printf("%sMount=/b", most)).errors,
                 "/etc/slurmd-wait-ready.conf:66: Mount=: there are more than 64 gates");
    assert_words(settings_from(filled(most, "\n", SYNTAX_FILE_MAX + 1)).errors,
                 "/etc/slurmd-wait-ready.conf: it is over the limit of 1 MiB");
    assert_int_equal(settings_from(filled(most, "bad\n", SYNTAX_FILE_MAX)).errors.count, 20);
    assert_int_equal(settings_from(filled(most, "Mount=\n", SYNTAX_FILE_MAX)).gates.count, GATES_MAX);
}

TESTS(CAPPED(size_of_all_config_files), CAPPED(depth_of_includes), CAPPED(number_of_includes),
      CAPPED(worst_configs), CAPPED(host_lists), CAPPED(size_of_a_reply), CAPPED(size_of_a_unit),
      CAPPED(worst_units), CAPPED(environment_of_a_unit), CAPPED(settings))
