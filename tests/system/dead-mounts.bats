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

stuck_processes() { on_node ps -eo stat | grep -c ^D; }
stuck_processes_reach() { (($(stuck_processes) >= $1)); }

@test "a mount that never lets go of a process: they do not pile up, and a new mount heals" {
    dead_share stuck
    settings TimeoutSec=5min
    boot
    held mount-missing
    within 10 stuck_processes_reach 2 || fail "set-up: no process is stuck"
    for _ in {1..10}; do
        on_node 'mount -ic -t fuse -o fd=0,rootmode=40000,user_id=0,group_id=0 other /mnt; sleep 0.8' <>/dev/fuse
    done
    (($(on_node pgrep -cf ^/usr/bin/slurmd-wait-ready) <= 4)) || fail "$(stuck_processes) processes are stuck"
    heals_at_remount
}

@test "nor do the processes of a Command= that it keeps" {
    dead_share stuck
    options -f /srv/good/slurm.conf
    settings TimeoutSec=5min 'Command=/bin/sh -c "cat /shared/slurm.conf && true"'
    boot
    held command-failed
    within 20 on_node 'for i in {1..40}; do pgrep -x sh && exit 1; sleep 0.1; done' || fail "it is still being tried"
    stuck_processes_reach 2
    heals_at_remount
}

@test "nor do they where other mounts come and go" {
    dead_share stuck
    options -f /srv/good/slurm.conf
    settings TimeoutSec=5min 'Command=/bin/cat /shared/slurm.conf'
    boot
    within 10 stuck_processes_reach 1 || fail "set-up: no process is stuck"
    on_node 'for i in {1..50}; do mount -t ramfs none /mnt; sleep 0.5; done'
    (($(on_node pgrep -cx cat) <= 6)) || fail "$(stuck_processes) processes are stuck"
}

@test "a dead mount that appears during a pass is named" {
    dead_share stuck
    options -f /srv/good/slurm.conf
    mkdir "$NODE/late"
    # Fails, then has its pass cut short, then mounts.
    printf '%s\n' 'mkdir /run/1 && exit 1' 'mkdir /run/2 && mount -t tmpfs none /mnt && sleep 1.5' \
        'grep -q /late /proc/mounts || mount -c --bind /shared /late' >"$NODE/srv/mounter"
    settings TimeoutSec=5min 'Command=/bin/sh /srv/mounter' Path=/late/a/b
    boot
    within 15 journal_has '/late/a/b cannot be reached' || fail "the gate hangs: $(state)"
}

@test "a slow mount passes on a host where things change all the time" {
    cluster_by_hand
    settings TimeoutSec=5min Mount=/shared
    hang_mount "$NODE" /shared slow
    booted
    on_node 'systemd-run sh -c "while sleep 0.5; do mount -t tmpfs none /mnt; umount /mnt; done"
        systemctl start --no-block slurmd'
    within 8 journal_has mount-missing
    serves 40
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
