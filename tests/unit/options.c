#include "slurm/options.h"
#include "slurm/endpoints.h"
#include "test.h"

static Options parsed(Release release, const char *line) {
    return options_parse(DAEMON_SLURMD, release, strings_split(line, " "));
}

static void every_spelling_of_getopt(void **state) {
    Options options = parsed(RELEASE_26_05, "slurmd -Dvv -Nfirst stray -N n1 -f/a --conf-s ctl -L /log");

    assert_true(options.foreground);
    assert_false(options.systemd || options.dynamic || options.no_daemon);
    assert_int_equal(options.verbosity, 2);
    assert_text(options.node_name, "n1");
    assert_text(options.conf_file, "/a");
    assert_text(options.conf_server, "ctl");
    assert_text(options.log_file, "/log");
}

static void arguments_are_not_options(void **state) {
    assert_false(parsed(RELEASE_26_05, "slurmd --extra -D").foreground);
    assert_false(parsed(RELEASE_26_05, "slurmd -d -D").foreground);
    assert_false(parsed(RELEASE_26_05, "slurmd -- -D").foreground);
    assert_false(parsed(RELEASE_26_05, "slurmd -FD").foreground);
    assert_true(parsed(RELEASE_26_05, "slurmd -F -D").foreground);
    assert_true(parsed(RELEASE_26_05, "slurmd --from-a-later-release -D").foreground);
}

static void conf_depends_on_the_release(void **state) {
    assert_text(parsed(RELEASE_21_08, "slurmd --conf x").conf_server, "x");
    assert_null(parsed(RELEASE_22_05, "slurmd --conf x").conf_server);
    assert_null(parsed(RELEASE_UNKNOWN, "slurmd --conf x").conf_server);
}

static void kinds_of_run(void **state) {
    assert_true(parsed(RELEASE_26_05, "slurmd -C").no_daemon);
    assert_true(parsed(RELEASE_26_05, "slurmd --version").no_daemon);
    assert_true(parsed(RELEASE_26_05, "slurmd slurm_script_launcher").no_daemon);
    assert_true(parsed(RELEASE_26_05, "slurmd -Ffast").future);
    assert_true(parsed(RELEASE_26_05, "slurmd -Z").dynamic);
    assert_false(parsed(RELEASE_26_05, "slurmd -Z").future);
}

static void daemons_by_file_name(void **state) {
    assert_int_equal(daemon_from_path("/usr/sbin/slurmd-wlm"), DAEMON_SLURMD);
    assert_int_equal(daemon_from_path("sackd"), DAEMON_SACKD);
    assert_int_equal(daemon_from_path("/usr/sbin/slurmdbd"), DAEMON_NONE);
    assert_int_equal(daemon_from_path("/usr/bin/slurmd-wait-ready"), DAEMON_NONE);
    assert_int_equal(daemon_from_path("/opt/slurmd/start"), DAEMON_NONE);
}

static void only_the_first_servers_port_counts(void **state) {
    Endpoints servers = {0};

    assert_int_equal(endpoints_from_list("[fd00::1]:6820-6830,b:1", &servers), 0);
    assert_int_equal(servers.count, 2);
    assert_int_equal(servers.port, 6820);
    assert_text(servers.hosts[0], "fd00::1");
    assert_text(servers.hosts[1], "b");
    assert_int_equal(endpoints_from_list("a,b:1", &servers), 0);
    assert_int_equal(servers.port, 6817);
}

TESTS(TEST(every_spelling_of_getopt), TEST(arguments_are_not_options), TEST(conf_depends_on_the_release),
      TEST(kinds_of_run), TEST(daemons_by_file_name), TEST(only_the_first_servers_port_counts))
