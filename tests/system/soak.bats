#!/usr/bin/env bats
# A short stretch of the soak. docs/soak.md tells how to run a long one.

load common

SOAK=$BATS_TEST_DIRNAME/../soak/run

@test "a seed always stands for the same run" {
    [[ $("$SOAK" --plan --seed 7 --runs 1) == "$("$SOAK" --plan --runs 10 | sed -n 8p)" ]]
    (($("$SOAK" --plan --runs 10 | cut -f2 | sort -u | wc -l) == 10))
}

@test "the node recovers from random faults" {
    run "$SOAK" --seed 10 --runs 10 --suites "$SUITE" --logs "$BATS_TEST_TMPDIR"
    echo "$output"
    awk -v logs="$BATS_TEST_TMPDIR" '$2 != "pass" { print logs "/" $1 ".log" }' "$BATS_TEST_TMPDIR/results" |
        xargs -r cat
    ((status == 0))
}

# The soak meets this only when the server dies in the midst of a look at slurm.conf.
# bats test_tags=every-suite
@test "a broken mount over slurm.conf does not skip the node" {
    cluster
    local_config
    disable_unit "$NODE" slurmd
    boot
    lab on node mount -ic -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead /etc/slurm 7<>/dev/fuse
    lab on node systemctl start --no-block slurmd
    held 'mount-missing|config-missing'
    lab on node umount -icl /etc/slurm
    serves 20
}
