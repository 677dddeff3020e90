#include "base/mounts.h"

#include "test.h"

static const char *holder(const char *path) {
    Mount table[] = {
        {"/", "ext4", 1},
        {arena_printf("%s/share", scratch()), "nfs", 2},
        {arena_printf("%s/share/deep", scratch()), "nfs", 3},
        {arena_printf("%s/share", scratch()), "fuse", 4},
    };
    const Mount *mount =
        mounts_holding((Mounts){table, ELEMENTSOF(table)}, arena_printf("%s/%s", scratch(), path));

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

TESTS(TEST(the_deepest_and_topmost_mount_holds), TEST(links_are_followed_on_the_root_only))
