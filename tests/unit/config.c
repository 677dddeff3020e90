#include "slurm/config.h"

#include <sys/socket.h>

#include "base/path.h"
#include "test.h"

/* The host is always a node, or -N is given: otherwise the resolver would be asked. */
#define BASE "SlurmctldHost=ctl\nNodeName=host\n"

static SlurmConfig *read_as(Release release, const char *arguments, const ConfFiles *fetched) {
    Options options = options_parse(DAEMON_SLURMD, release, strings_split(arguments, " "));
    SlurmConfig *config = arena_alloc(sizeof(*config));

    config_read(&(ConfigQuery){DAEMON_SLURMD, release, &options, "host.example"}, "slurm.conf", fetched,
                config);
    return config;
}

static SlurmConfig *parsed_with(const char *arguments, const char *text) {
    scratch_write("slurm.conf", text);
    return read_as(RELEASE_26_05, arguments, NULL);
}

static SlurmConfig *parsed(const char *text) {
    return parsed_with("slurmd", text);
}

static Strings controllers(const char *text) {
    SlurmConfig *config = parsed(arena_printf("NodeName=host\n%s", text));
    Strings hosts = {0};

    assert_text(config->problem, "");
    for (size_t i = 0; i < config->controllers.count; i++)
        LIST_APPEND(hosts, config->controllers.hosts[i]);
    return hosts;
}

static void defaults(void **state) {
    const SlurmConfig *config = parsed(BASE);

    assert_int_equal(config->error, 0);
    assert_int_equal(config->controllers.port, 6817);
    assert_int_equal(config->controllers.family, AF_INET);
    assert_int_equal(config->port, 6818);
    assert_text(config->auth_type, "munge");
    assert_text(config->spool, "/var/spool/slurmd");
    assert_text(config->pid_file, "/var/run/slurmd.pid");
    assert_text(config->accounting_hosts[0], "");
    assert_false(config->tls || config->logs_debug || config->spool_per_node || config->binds_to_hostname);
}

static void syntax(void **state) {
    static const char *const cases[][2] = {
        {"authinfo = a # comment", "a"},
        {"AuthInfo=a\nAuthInfo=b", "b"},
        {"\tAuthInfo=a \r\n", "a"},
        {"AuthInfo=\"a b\"", "a b"},
        {"AuthInfo='a'", "'a'"},
        {"AuthInfo=\"a\"b", "\"a\"b"},
        {"AuthInfo=a\\#b#c", "a#b"},
        {"AuthInfo=a\\\\#b", "a\\"},
        {"AuthInfo=a\\ # c\nb", "ab"},
        {"AuthInfo=a\\\r\nb", "ab"},
        {"# c \\\nAuthInfo=a", "a"},
        {"AuthInfo=\"a#b\"", "\"a"},
        {"AuthInfo+=a", "a"},
        {"NewKey=1 More=2\nAuthInfo=a", "a"},
    };

    for (size_t i = 0; i < ELEMENTSOF(cases); i++)
        assert_text(parsed(arena_printf(BASE "%s", cases[i][0]))->auth_info, cases[i][1]);
}

static void errors_name_the_line(void **state) {
    assert_text(parsed(BASE "A=\\\nb\nnonsense")->problem, "slurm.conf:5: expected Key=value");
    assert_text(parsed(BASE "SlurmdPort=70000")->problem, "slurm.conf:3: 70000 is not a port");
    assert_text(parsed(BASE "NodeName=n[2-1]")->problem, "slurm.conf:3: this host list cannot be read");
    assert_text(parsed(BASE "SlurmUser=a b")->problem,
                "slurm.conf:3: there is more on the line than the value of SlurmUser");
    assert_text(parsed(BASE "Include *.conf")->problem, "slurm.conf:3: Slurm does not expand * in Include");
    assert_text(parsed(BASE "Include %c")->problem, "slurm.conf:3: %c needs a ClusterName before it");
    assert_text(parsed("NodeName=host")->problem, "slurm.conf: it has no SlurmctldHost");
    assert_int_equal(parsed(BASE "SlurmctldHost=a(b")->error, -EBADMSG);
}

static void controllers_are_found(void **state) {
    assert_words(controllers("SlurmctldHost=a(10.0.0.1)\nSlurmctldHost=b"), "10.0.0.1|b");
    assert_words(controllers("SlurmctldHost=a\nSlurmctldHost=b\nSlurmctldAddr=vip"), "vip");
    assert_words(controllers("ControlMachine=a\nBackupController=b\nBackupAddr=c"), "a|c");
    assert_words(controllers("ControlMachine=a,b\nControlAddr=c"), "c");
    assert_words(controllers("ControlMachine=a\nSlurmctldHost=b"), "b");
    assert_int_equal(parsed(BASE "SlurmctldPort=6820-6829")->controllers.port / 10, 682);
    assert_int_equal(parsed(BASE "CommunicationParameters=enableipv6")->controllers.family, AF_UNSPEC);
    assert_int_equal(parsed(BASE "CommunicationParameters=EnableIPv6,DisableIPv4")->controllers.family,
                     AF_INET6);
}

static void plugins(void **state) {
    assert_text(parsed(BASE "AuthType=auth/slurm")->auth_type, "slurm");
    assert_true(parsed(BASE "TLSType=s2n")->tls);
    assert_false(parsed(BASE "TLSType=tls/none")->tls);
    assert_text(parsed(BASE "AccountingStorageHost=db")->accounting_hosts[0], "");
    assert_text(parsed(BASE "AccountingStorageType=accounting_storage/slurmdbd")->accounting_hosts[0],
                "localhost");
    assert_text(conf_option("ttl=5,socket=/a", "socket"), "/a");
    assert_null(conf_option("sockets=/a", "socket"));
}

static void the_node_finds_itself(void **state) {
    static const char text[] =
        "SlurmctldHost=ctl\nSlurmdSpoolDir=/s/%n/%h/%n\nSlurmdPort=7000\nNodeName=plain\n"
        "NodeName=n[1-3] NodeHostname=a,host,b Port=7001-7003\n"
        "NodeName=DEFAULT Port=8000\nNodeName=DEFAULT CPUs=2\nNodeName=m[1-2]\n";

    assert_text(parsed(text)->node, "n2");
    assert_int_equal(parsed(text)->port, 7002);
    assert_text(parsed(text)->spool, "/s/n2/host/%n");
    assert_int_equal(parsed_with("slurmd -N m2", text)->port, 8000);
    assert_int_equal(parsed_with("slurmd -N plain", text)->port, 7000);
    assert_text(parsed_with("slurmd -N absent", text)->node, "");
    assert_text(parsed_with("slurmd -N absent", text)->host_node, "n2");
    assert_text(parsed_with("slurmd -Z", text)->node, "host.example");
    assert_text(parsed("SlurmctldHost=ctl\nNodeName=x NodeHostname=host.example")->node, "x");
}

static void includes_follow_the_release(void **state) {
    scratch_write("slurm.conf", BASE "ClusterName=Big\ninclude sub/%c-%c.conf");
    scratch_write("sub/big-big.conf", "Include user.conf");
    scratch_write("sub/user.conf", "SlurmUser=beside-includer");
    scratch_write("user.conf", "SlurmUser=beside-main");
    assert_text(read_as(RELEASE_22_05, "slurmd", NULL)->slurm_user, "beside-includer");
    assert_text(read_as(RELEASE_23_02, "slurmd", NULL)->slurm_user, "beside-main");

    const SlurmConfig *config = parsed(BASE "Include absent");
    assert_int_equal(config->error, -ENOENT);
    assert_text(path_name(config->unreadable), "absent");
}

static void fetched_files_never_include_the_disk(void **state) {
    ConfFile file = {"slurm.conf"};

    scratch_write("local", "SlurmUser=secret");
    file.text.data = arena_printf(BASE "Include %s/local", scratch());
    file.text.size = strlen(file.text.data);

    const SlurmConfig *config = read_as(RELEASE_26_05, "slurmd", &(ConfFiles){&file, 1});
    assert_true(config->partial);
    assert_text(config->slurm_user, "");

    file.text.data = arena_strdup(BASE "Include local");
    file.text.size = strlen(file.text.data);
    assert_int_equal(read_as(RELEASE_26_05, "slurmd", &(ConfFiles){&file, 1})->error, -ENOENT);
}

static void devices_are_those_of_this_node(void **state) {
    assert_text(parsed(BASE "GresTypes=gpu")->devices, "");
    scratch_write("gres.conf",
                  "AutoDetect=off\nName=gpu File=/dev/a[0-1]\nNodeName=other Name=gpu File=/dev/b\n"
                  "NodeName=x,host Name=gpu MultipleFiles=/dev/c,/dev/d\nName=mem Count=4\n");
    assert_text(parsed(BASE "GresTypes=gpu")->devices, "/dev/a[0-1],/dev/c,/dev/d,");
    assert_text(parsed(BASE)->devices, "");
}

TESTS(TEST(defaults), TEST(syntax), TEST(errors_name_the_line), TEST(controllers_are_found), TEST(plugins),
      TEST(the_node_finds_itself), TEST(includes_follow_the_release),
      TEST(fetched_files_never_include_the_disk), TEST(devices_are_those_of_this_node))
