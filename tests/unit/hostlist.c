#include "slurm/hostlist.h"
#include "test.h"

/* Also checks that each name is found where it is. */
static Strings expanded(const char *list) {
    Strings names = {0};

    for (int64_t i = 0; i < hostlist_count(list); i++) {
        LIST_APPEND(names, arena_strdup(hostlist_nth(list, i)));
        assert_int_equal(hostlist_find(list, names.items[i]), i);
    }
    assert_null(hostlist_nth(list, (int64_t)names.count));
    return names;
}

static void lists_expand_in_slurms_order(void **state) {
    assert_words(expanded(""), "");
    assert_words(expanded("a,,b c\td"), "a|b|c|d");
    assert_words(expanded("n[1-3,7]"), "n1|n2|n3|n7");
    assert_words(expanded("n[08-10],m[9-11]"), "n08|n09|n10|m9|m10|m11");
    assert_words(expanded("n[1-2]-ib"), "n1-ib|n2-ib");
    assert_words(expanded("r[1-2]n[3-4]"), "r1n3|r1n4|r2n3|r2n4");
    assert_words(expanded("a[1-2]b[3-4]c[5]"), "a1b3c5|a2b3c5|a1b4c5|a2b4c5");
    assert_words(expanded("n1[0-1]"), "n10|n11");
    assert_words(expanded("/dev/nvidia[0-1]"), "/dev/nvidia0|/dev/nvidia1");
}

static void padding_and_case_count(void **state) {
    const char *const others[] = {"n1", "n001", "n00", "n17", "N01", "n", "n01x", "", "01"};

    for (size_t i = 0; i < ELEMENTSOF(others); i++)
        assert_int_equal(hostlist_find("n[01-16]", others[i]), -ENOENT);
    assert_int_equal(hostlist_find("n[1-16]", "n01"), -ENOENT);
}

static void the_first_of_equal_names_is_found(void **state) {
    assert_int_equal(hostlist_find("a,n[1-3],n2", "n2"), 2);
    assert_int_equal(hostlist_find("n[1-11][1-11]", "n111"), 10);
}

static void malformed_lists_are_refused(void **state) {
    const char *const lists[] = {"n[",     "n[]",  "n[1",   "n[1-]",  "n[-1]",
                                 "n[2-1]", "n[a]", "n[1,]", "n[[1]]", "n[1-2-3]"};

    for (size_t i = 0; i < ELEMENTSOF(lists); i++) {
        assert_int_equal(hostlist_count(lists[i]), -EINVAL);
        assert_int_equal(hostlist_find(lists[i], "n1"), -EINVAL);
        assert_null(hostlist_nth(lists[i], 0));
    }
}

TESTS(TEST(lists_expand_in_slurms_order), TEST(padding_and_case_count),
      TEST(the_first_of_equal_names_is_found), TEST(malformed_lists_are_refused))
