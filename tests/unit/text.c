#include "base/path.h"
#include "test.h"

static const char *sanitized(const char *text) {
    return text_sanitize(arena_strdup(text));
}

static void control_characters_are_replaced(void **state) {
    assert_text(sanitized("down\nMAINPID=1\r\t"), "down MAINPID=1  ");
    assert_text(sanitized("\x1b[2J\x7f"), "?[2J?");
    assert_text(sanitized("\xc2\x85\xc2\x9b"), "????");
    assert_text(sanitized("\xe2\x80\xa8"), "???");
    assert_text(sanitized((char[]){'\xe2', '\x80', '\xae', '\0'}), "???"); /* right-to-left override */
}

static void only_valid_utf8_stays(void **state) {
    assert_text(sanitized("é€𝄞"), "é€𝄞");
    assert_text(sanitized("\xe9!"), "?!");
    assert_text(sanitized("\xe2\x82"), "??");
    assert_text(sanitized("\xc0\x8a\xe0\x80\x8a"), "?????");
    assert_text(sanitized("\xed\xa0\x80\xef\xbf\xbf"), "??????");
    assert_text(sanitized("\xf4\x90\x80\x80"), "????");
}

static void copies_say_whether_they_fit(void **state) {
    char small[4];

    assert_true(TEXT_COPY(small, "abc"));
    assert_false(TEXT_COPY(small, "wxyz"));
    assert_text(&small[0], "wxy");
}

static void numbers(void **state) {
    const char *const bad[] = {"", "256", "-1", "+1", " 1", "1x", "18446744073709551617"};

    assert_int_equal(text_to_number("0255", 255), 255);
    for (size_t i = 0; i < ELEMENTSOF(bad); i++)
        assert_int_equal(text_to_number(bad[i], 255), -EINVAL);
}

static void shell_words(void **state) {
    assert_text(text_shell_quote("/a/b-1"), "/a/b-1");
    assert_text(text_shell_quote(""), "''");
    assert_text(text_shell_quote("it's $x"), "'it'\\''s $x'");
}

static void paths(void **state) {
    assert_text(path_tidy("//a//b/"), "/a/b");
    assert_text(path_parent("/a"), "/");
    assert_true(path_is_under("/a/b", "/a") && path_is_under("/a", "/a") && path_is_under("/a", "/"));
    assert_false(path_is_under("/ab", "/a"));

    assert_int_equal(symlink("late/mount", "link"), 0);
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_text(path_resolve(path_join(scratch(), "link/x")),
                path_join(path_resolve(scratch()), "late/mount/x"));
    assert_text(path_name(path_resolve(path_join(scratch(), "loop"))), "loop");
}

TESTS(TEST(control_characters_are_replaced), TEST(only_valid_utf8_stays), TEST(copies_say_whether_they_fit),
      TEST(numbers), TEST(shell_words), TEST(paths))
