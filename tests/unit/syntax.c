#include "systemd/syntax.h"
#include "test.h"

static Strings parsed(const char *text) {
    Assignments assignments = {0};
    Strings lines = {0};

    syntax_parse(text, strlen(text), "file", &assignments);
    LIST_FOREACH(each, assignments)
        LIST_APPEND(lines, arena_printf("%u:%s.%s=%s", each->line, each->section ?: "", each->key ?: "?",
                                        each->value));
    return lines;
}

static Strings split(const char *text, Escapes escapes, int result) {
    Strings words = {0};

    assert_int_equal(syntax_split(text, escapes, &words), result);
    return words;
}

static void lines(void **state) {
    assert_words(parsed("A=1\n[S]\n  B = x = y \n\n; c\n# c\nC="), "1:.A=1|3:S.B=x = y|7:S.C=");
    assert_words(parsed("\xef\xbb\xbf[S]\r\nA=1\r\n\r\nB=2\rC=3"), "2:S.A=1|4:S.B=2|5:S.C=3");
    assert_words(parsed("A=1 # no comment"), "1:.A=1 # no comment");
    assert_words(parsed("words\n=1\nA=1"), "1:.?=expected Key=value|2:.?=expected Key=value|3:.A=1");
    assert_words(parsed("[S\nA=1"), "1:.?=a section header must end in ]");
}

static void continuation(void **state) {
    assert_words(parsed("A=1\\\n# c\n2\nB=3"), "1:.A=1 2|4:.B=3");
    assert_words(parsed("A=1\\\r\n2"), "1:.A=1 2");
    assert_words(parsed("A=1\\\n\nB=2"), "1:.A=1|3:.B=2");
    assert_words(parsed("A=1\\\\\nB=2\\ \nC=3\\"), "1:.A=1\\\\|2:.B=2\\|3:.C=3");
    assert_words(parsed("# c\\\nA=1"), "2:.A=1");
}

static void words(void **state) {
    assert_words(split(" a \"b c\"d 'e\"' \"\"", ESCAPES_C, 0), "a|b cd|e\"|");
    assert_words(split("\\x41\\101\\s\\t \\q \\x00", ESCAPES_C, 0), "AA \t|\\q|\\x00");
    assert_words(split("a \"b", ESCAPES_C, -EINVAL), "a");
    assert_words(split("a\\ b \\n \"c d", ESCAPES_PLAIN, 0), "a b|n|c d");
}

static void booleans(void **state) {
    assert_int_equal(syntax_boolean("Yes"), 1);
    assert_int_equal(syntax_boolean("off"), 0);
    assert_int_equal(syntax_boolean("2"), -EINVAL);
    assert_int_equal(syntax_boolean(""), -EINVAL);
}

static void timespans(void **state) {
    const char *const bad[] = {"",  "-1",   "s",   "1x",         "1,5",   "1..2",
                               ".", "0x10", "1e3", "1 infinity", "5 mins"};

    assert_int_equal(syntax_timespan("90"), 90 * SEC);
    assert_int_equal(syntax_timespan("1min 30s"), 90 * SEC);
    assert_int_equal(syntax_timespan("1.5 m"), 90 * SEC);
    assert_int_equal(syntax_timespan("1h2ms"), 60 * MINUTE + 2 * MSEC);
    assert_int_equal(syntax_timespan("infinity"), FOREVER);
    assert_int_equal(syntax_timespan(repeat("9", 400)), FOREVER);
    for (size_t i = 0; i < ELEMENTSOF(bad); i++)
        assert_int_equal(syntax_timespan(bad[i]), -EINVAL);
}

TESTS(TEST(lines), TEST(continuation), TEST(words), TEST(booleans), TEST(timespans))
