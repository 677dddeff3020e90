#!/usr/bin/env bats
# File systems whose server has stopped answering.

load common

# dead_share [stuck]: the node's slurm.conf is on /shared, which hangs
dead_share() {
    cluster
    mkdir -p "$NODE/srv/good"
    cp "$CTL"/etc/slurm/*.conf "$NODE/srv/good/"
    options -f /shared/slurm.conf
    hang_mount "$NODE" /shared "$@"
}

# The wait for the old mount has more than ten seconds to go, so only the event can end it in time.
heals_at_remount() {
    on_node 'umount -icl /shared; mount --bind /srv/good /shared'
    within 6 unit_is active || fail "the new mount went unnoticed: $(state)"
    serves
}

@test "a dead mount that is replaced while the gate waits" {
    dead_share
    settings TimeoutSec=5min Mount=/shared
    boot
    held mount-missing
    unit StatusText | grep -q 'does not answer'
    sleep 8 # the first two passes take 2 s and 6 s, the third 18 s
    on_node mount -t tmpfs none /mnt # as at a login
    sleep 1
    heals_at_remount
}

@test "a dead mount that is replaced during the watcher's first pass" {
    dead_share
    settings TimeoutSec=12
    boot
    gives_up
    sleep 1
    heals_at_remount
}

@test "a mount that never lets go of a process: they do not pile up, and a new mount heals" {
    dead_share stuck
    settings TimeoutSec=5min
    boot
    held mount-missing
    ours() { on_node ps -eo stat,comm | grep -c '^D.* slurmd-wait'; }
    within 10 ours || fail "set-up: no process is stuck"
    sleep 5
    local before
    before=$(ours)
    on_node 'for i in {1..10}; do mount -t tmpfs none /mnt; sleep 0.3; done'
    (($(ours) <= before)) || fail "$before stuck processes became $(ours)"
    heals_at_remount
}

@test "such a mount is replaced behind a symbolic link" {
    dead_share stuck
    ln -s /shared "$NODE/etc/site"
    options -f /etc/site/slurm.conf
    settings TimeoutSec=5min
    boot
    held mount-missing
    heals_at_remount
}

@test "check waits in full only once for a dead mount, and leaves no process on its pipe" {
    dead_share stuck
    settings Mount=/shared Path=/shared/a/b Path=/shared/c/d Path=/shared/e/f Path=/srv/good
    disable_unit "$NODE" slurmd
    booted
    run on_node 'slurmd-wait-ready check 2>&1 | timeout 10 cat' # 2 s for each of seven paths would be too long
    ((status == 0))
    [[ $output == *'/shared cannot be reached'* && $output == *'/shared/e/f cannot be reached'* ]]
    [[ $output == *'/srv/good exists'* ]]
}

# bats test_tags=every-suite
@test "a mount that gives errors is no reason to skip the node" {
    only_on bullseye bookworm
    cluster_by_hand
    hang_mount "$NODE" /etc/slurm
    end_hung_mount
    booted
    on_node systemctl start --no-block slurmd
    held mount-missing
    on_node umount -icl /etc/slurm
    serves
}
