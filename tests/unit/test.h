#pragma once

/* Each test runs in an empty directory of its own, and its arena is released after it. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/file.h"
#include "base/text.h"

#define TEST(function) cmocka_unit_test_setup_teardown(function, test_setup, test_teardown)
#define TESTS(...)                                        \
    int main(void) {                                      \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

/* Unlike cmocka's own, these take NULL. */
#define assert_text(actual, expected) assert_string_equal((actual) ?: "(null)", (expected) ?: "(null)")
#define assert_words(actual, expected) assert_string_equal(strings_join(actual, "|"), expected)

int test_setup(void **state);
int test_teardown(void **state);

/* The test's directory, which is also the current one. */
const char *scratch(void);

/* Writes a file below it, with the directories that lead there. */
void scratch_write(const char *path, const char *text);

char *repeat(const char *text, size_t count);
