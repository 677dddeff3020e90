#include "base/mounts.h"

#include "test.h"

static const char *at(const char *path) {
    return arena_printf("%s/%s", scratch(), path);
}

static Mounts table(void) {
    Mounts mounts = {0};

    LIST_APPEND(mounts, (Mount){"/", "ext4", 1});
    LIST_APPEND(mounts, (Mount){at("share"), "nfs", 2});
    LIST_APPEND(mounts, (Mount){at("share/deep"), "nfs", 3});
    LIST_APPEND(mounts, (Mount){at("share"), "fuse", 4});
    LIST_APPEND(mounts, (Mount){at("auto"), "autofs", 5});
    LIST_APPEND(mounts, (Mount){at("auto/a"), "nfs", 6});
    return mounts;
}

static const char *holder(const char *path) {
    const Mount *mount = mounts_holding(table(), at(path));

    return mount ? arena_printf("%ld", mount->id) : NULL;
}

static void the_deepest_and_topmost_mount_holds(void **state) {
    assert_text(holder("share"), "4");
    assert_text(holder("share//a/./b/"), "4");
    assert_text(holder("share/deep/a"), "3");
    assert_text(holder("shared/a"), NULL);
    assert_text(holder("share/../a"), NULL);
}

static void links_are_followed_on_the_root_only(void **state) {
    scratch_write("etc/file", "");
    scratch_write("share/file", "");
    assert_int_equal(symlink("../share/deep", "etc/site"), 0);
    assert_int_equal(symlink(arena_printf("%s/etc/site", scratch()), "absolute"), 0);
    assert_int_equal(symlink("../etc", "share/back"), 0);
    assert_int_equal(symlink("loop", "loop"), 0);

    assert_text(holder("etc/site/slurm.conf"), "3");
    assert_text(holder("absolute/slurm.conf"), "3");
    assert_text(holder("share/back/file"), "4");
    assert_text(holder("loop/a"), NULL);
}

static void the_entrance_covers_no_other_mount(void **state) {
    scratch_write("conf/file", "");
    assert_int_equal(symlink("../share", "conf/site"), 0);
    assert_int_equal(symlink("../share/slurm.conf", "conf/slurm.conf"), 0);

    assert_text(mounts_entrance(table(), at("share/a/b/")), at("share"));
    assert_text(mounts_entrance(table(), at("conf/site/a/b")), at("conf/site"));
    assert_text(mounts_entrance(table(), at("conf/slurm.conf")), at("conf/slurm.conf"));
    assert_text(mounts_entrance(table(), at("conf/file")), NULL);
    assert_text(mounts_entrance(table(), at("auto/a/file")), at("auto/a"));
    assert_text(mounts_entrance(table(), at("auto/b/file")), NULL);
}

static void a_mount_differs_by_its_id(void **state) {
    Mounts before = table();

    before.items[2].id = 9;
    before.items[3].path = at("gone");
    assert_true(mounts_differ_at(table(), before, at("share/deep/a")));
    assert_true(mounts_differ_at(table(), before, at("share/a")));
    assert_true(mounts_differ_at(table(), before, at("gone/a")));
    assert_false(mounts_differ_at(table(), before, at("auto/a")));
    assert_false(mounts_differ_at(table(), before, at("plain")));
}

TESTS(TEST(the_deepest_and_topmost_mount_holds), TEST(links_are_followed_on_the_root_only),
      TEST(the_entrance_covers_no_other_mount), TEST(a_mount_differs_by_its_id))
