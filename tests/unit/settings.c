#include "policy/settings.h"
#include "test.h"

static Settings parsed(const char *text, bool trusted) {
    Settings settings = settings_default();

    text = arena_printf("[Wait]\n%s", text);
    settings_parse(&settings, text, strlen(text), "file", trusted);
    return settings;
}

static void values(void **state) {
    Settings settings =
        parsed("Mode=observe\nTimeoutSec=2min\nRepair=no\nHold=clock-skew, node-down\nWarn=node-down", true);

    assert_words(settings.errors, "");
    assert_int_equal(settings.mode, MODE_OBSERVE);
    assert_int_equal(settings.timeout, 2 * MINUTE);
    assert_false(settings.repair);
    assert_int_equal(settings.treatments[CAUSE_CLOCK_SKEW], TREAT_HOLD);
    assert_int_equal(settings.treatments[CAUSE_NODE_DOWN], TREAT_WARN);
    assert_int_equal(parsed("TimeoutSec=0", true).timeout, FOREVER);
}

static void an_empty_value_resets_only_its_key(void **state) {
    Settings settings =
        parsed("Mode=off\nMode=\nTimeoutSec=1\nTimeoutSec=\nHold=clock-skew\nWarn=node-down\nHold=\n"
               "Path=/a\nMount=/b\nPath=",
               true);

    assert_int_equal(settings.mode, MODE_ENFORCE);
    assert_int_equal(settings.timeout, 20 * SEC);
    assert_int_equal(settings.treatments[CAUSE_CLOCK_SKEW], TREAT_DEFAULT);
    assert_int_equal(settings.treatments[CAUSE_NODE_DOWN], TREAT_WARN);
    assert_int_equal(settings.gates.count, 1);
    assert_text(settings.gates.items[0].value, "/b");
}

static void a_bad_line_is_named_and_skipped(void **state) {
    const char *const lines[] = {"Mode=of",     "mode=off",      "TimeoutSec=soon", "Repair=maybe",
                                 "Path=a",      "Path=\"/a\"",   "Interface=a b",   "Command=true",
                                 "URL=ftp://a", "Command=/a 'b", "Mode off",        "Hold=clock-skew nope"};

    for (size_t i = 0; i < ELEMENTSOF(lines); i++) {
        Settings settings = parsed(arena_printf("%s\nTimeoutSec=7", lines[i]), true);

        assert_int_equal(settings.errors.count, 1);
        assert_non_null(text_after(settings.errors.items[0], "file:2: "));
        assert_int_equal(settings.timeout, 7 * SEC);
        assert_int_equal(settings.mode, MODE_ENFORCE);
        assert_int_equal(settings.gates.count, 0);
        assert_int_equal(settings.treatments[CAUSE_CLOCK_SKEW], TREAT_DEFAULT);
    }
}

static void commands_and_urls_need_a_trusted_file(void **state) {
    static const char text[] = "Command=/bin/true\nURL=http://user:secret@a/\nPath=/a";
    Settings settings = parsed(text, false);

    assert_int_equal(parsed(text, true).gates.count, 3);
    assert_int_equal(settings.gates.count, 1);
    assert_int_equal(settings.errors.count, 2);
    assert_null(strstr(strings_join(settings.errors, ""), "secret"));
}

static void order_of_sources(void **state) {
    scratch_write("etc/slurmd-wait-ready.conf", "[Wait]\nTimeoutSec=1\nMode=off\nRepair=no");
    scratch_write("etc/slurmd-wait-ready.conf.d/9.conf", "[Wait]\nTimeoutSec=9");
    scratch_write("etc/slurmd-wait-ready.conf.d/10.conf", "[Wait]\nTimeoutSec=10");
    scratch_write("etc/slurmd-wait-ready.conf.d/z.conf.bak", "[Wait]\nTimeoutSec=11");
    scratch_write("proc/cmdline", "quiet slurmd_wait_ready=observe\n");

    Settings settings = settings_load(scratch());
    assert_int_equal(settings.timeout, 9 * SEC);
    assert_int_equal(settings.mode, MODE_OBSERVE);
    assert_false(settings.repair);
}

TESTS(TEST(values), TEST(an_empty_value_resets_only_its_key), TEST(a_bad_line_is_named_and_skipped),
      TEST(commands_and_urls_need_a_trusted_file), TEST(order_of_sources))
