/* From a unit to the daemon's command line. The generator's fixtures cover how a unit's files are found. */

#include "systemd/environment.h"
#include "slurm/service.h"
#include "test.h"

static int version;

static int systemd_version(void) {
    return version;
}

static Strings parsed(const char *text) {
    Strings environment = {0};

    environment_parse(text, strlen(text), false, &environment);
    return environment;
}

static Unit unit_of(const char *text) {
    Unit unit = {.name = "slurmd-x@a-b.service"};

    text = arena_printf("[Service]\n%s", text);
    assert_int_equal(syntax_parse(text, strlen(text), "unit", &unit.assignments), 0);
    return unit;
}

/* The value of A. Each @ in `text` stands for the test's directory. */
static const char *value_in(const char *text, int result) {
    Strings environment = {0};

    while (strchr(text, '@'))
        text = text_replace(text, "@", scratch());

    Unit unit = unit_of(text);
    assert_int_equal(environment_of_unit(&unit, systemd_version, &environment, &(const char *){0}), result);
    return environment_get(environment, "A");
}

static void files_are_not_shell_scripts(void **state) {
    assert_words(parsed("A=-b -N n1  \r\n B = 2\n"), "A=-b -N n1|B=2");
    assert_words(parsed("A=$(id) `id` # c"), "A=$(id) `id` # c");
    assert_words(parsed("export A=1\n1B=2\nC\n;D=4\n#E=5\nF="), "F=");
    assert_words(parsed("A=-Z --conf \"a b\""), "A=-Z --conf \"a b\"");
    assert_words(parsed("A='--conf-server=\"a\",\"b\"'"), "A=--conf-server=\"a\",\"b\"");
    assert_words(parsed("A=\"a\\\"\\$\\n\\\nb\nc\" 'd\\'"), "A=a\"$\\nb\ncd\\");
    assert_words(parsed("A=a\\\nb\\ \nB=\"open\nC=1"), "A=ab |B=open\nC=1");
}

static void files_beat_the_unit_and_later_ones_win(void **state) {
    scratch_write("1.env", "A=one");
    scratch_write("2.env", "A=two");
    assert_text(value_in("Environment=A=1 \"A=%i b\"", 0), "a-b b");
    assert_text(value_in("EnvironmentFile=@/1.env\nEnvironment=A=unit", 0), "one");
    assert_text(value_in("EnvironmentFile=@/*.env", 0), "two");
    assert_text(value_in("EnvironmentFile=@/1.env\nEnvironmentFile=\nEnvironment=A=unit", 0), "unit");
    assert_text(value_in("Environment=A=1\nUnsetEnvironment=A=2", 0), "1");
    assert_null(value_in("EnvironmentFile=@/1.env\nUnsetEnvironment=A", 0));
    assert_null(value_in("UnsetEnvironment=A\nExecStart=slurmd $A", -EOPNOTSUPP));
}

static void files_that_cannot_be_read(void **state) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_null(value_in("EnvironmentFile=-@/absent", 0));
    assert_null(value_in("EnvironmentFile=@/absent", -ENOENT));
    assert_null(value_in("EnvironmentFile=@/pipe", -EBADFD));
    assert_null(value_in("EnvironmentFile=/etc/%m", -EOPNOTSUPP));
}

static void comments_continue_before_systemd_254(void **state) {
    scratch_write("env", "# comment \\\nA=1\n");
    version = 253;
    assert_null(value_in("EnvironmentFile=@/env", 0));
    version = 254;
    assert_text(value_in("EnvironmentFile=@/env", 0), "1");
}

static void variables_in_commands(void **state) {
    Strings words = strings_split("$A ${A} x$A $$A $B ${B} a${B}b$", " ");

    assert_words(environment_expand(parsed("A=1 '2 3'"), words), "1|2 3|1 '2 3'|x$A|$A||ab$");
}

static void specifiers(void **state) {
    Unit unit = unit_of("");

    assert_text(unit_expand_specifiers(&unit, "%n %N %p %P %i %I %j %t %% %- %"),
                "slurmd-x@a-b.service slurmd-x@a-b slurmd-x slurmd/x a-b a/b x /run % %- %");
    unit.name = "slurmd.service";
    assert_text(unit_expand_specifiers(&unit, "%p:%i:%j"), "slurmd::slurmd");
    assert_text(mount_unit_name("/opt/my-slurm"), "opt-my\\x2dslurm.mount");
}

static void wrappers_are_not_the_daemon(void **state) {
    static const struct {
        const char *command;
        bool direct;
    } cases[] = {{"-+/opt/slurmd -N %i", true}, {"/bin/sh -c slurmd", false},
                 {"slurmd ; true", false},      {"slurmd \"open", false},
                 {"slurmd -N %m", false},       {"slurmd\nExecStart=slurmd", false}};

    for (size_t i = 0; i < ELEMENTSOF(cases); i++) {
        Unit unit = unit_of(arena_printf("ExecStart=%s", cases[i].command));

        assert_int_equal(service_from_unit(&unit).direct, cases[i].direct);
    }
}

TESTS(TEST(files_are_not_shell_scripts), TEST(files_beat_the_unit_and_later_ones_win),
      TEST(files_that_cannot_be_read), TEST(comments_continue_before_systemd_254),
      TEST(variables_in_commands), TEST(specifiers), TEST(wrappers_are_not_the_daemon))
