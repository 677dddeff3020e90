#!/usr/bin/env bats
# Installing, upgrading and removing the Debian package on a node that is at work.

load common
load packaging

# shaped COMMAND LINE...: boot a node without the package, whose unit runs COMMAND
shaped() {
    local_config
    (($# == 0)) || override "$NODE" slurmd '[Service]' "${@:2}" ExecStart= "ExecStart=$1"
    boot
    within 10 node_is_idle || fail "set-up: the node is not idle: $(state)"
}

# Each step happens under one job, and so do the restarts with and without the package.
lifecycle() {
    start_long_job
    untouched_by 'dpkg --install /root/old.deb'
    is_gated
    untouched_by 'dpkg --install /root/old.deb'
    restarts
    [[ $(unit StatusText) == Running* ]] || fail "the start was not followed: $(state)"
    untouched_by 'dpkg --install /root/new.deb'
    is_gated
    untouched_by 'dpkg --remove slurmd-wait-ready'
    is_stock
    restarts
    job_finishes
    serves
}

# bats test_tags=every-suite
@test "package under a job: stock unit" {
    stock_cluster
    shaped
    lifecycle
}

@test "package under a job: forking unit" {
    stock_cluster
    shaped /usr/sbin/slurmd Type=forking PIDFile=/run/slurmd.pid
    lifecycle
}

@test "package under a job: foreground unit" {
    stock_cluster
    shaped '/usr/sbin/slurmd -D' Type=simple
    lifecycle
}

@test "package under a job: wrapper script" {
    stock_cluster
    printf '#!/bin/sh\nexec /usr/sbin/slurmd\n' | install /dev/stdin "$NODE/usr/local/bin/start-node"
    shaped /usr/local/bin/start-node Type=forking PIDFile=/run/slurmd.pid
    lifecycle
}

# Without the package, such a unit is dead while its slurmd lives on.
lost_slurmd_is_replaced() {
    stock_cluster
    shaped /usr/sbin/slurmd "Type=$1"
    start_long_job
    [[ $(unit MainPID) == 0 ]] || fail "set-up: systemd has hold of slurmd"
    untouched_by 'dpkg --install /root/old.deb'
    restarts
    untouched_by 'dpkg --install /root/new.deb'
    untouched_by 'dpkg --remove slurmd-wait-ready'
    is_stock
    job_finishes
}

@test "package under a job: simple unit that lost its slurmd" {
    lost_slurmd_is_replaced simple
}

@test "package under a job: notify unit that lost its slurmd" {
    lost_slurmd_is_replaced notify
}

# From 23.11 on, a forking slurmd that reconfigures writes its PID file only as its predecessor exits, and
# systemd loses that race more often than not. That is so without the package, and until the next start with it.
@test "forking slurmd is reconfigured after the installation" {
    stock_cluster
    shaped /usr/sbin/slurmd Type=forking PIDFile=/run/slurmd.pid
    start_long_job
    untouched_by 'dpkg --install /root/old.deb'
    [[ $(unit PIDFile) == /run/slurmd.pid ]] || fail "the running slurmd lost its PIDFile="
    lab on ctl scontrol reconfigure
    sleep 2
    within 10 on_node 'pgrep -cx slurmd | grep -x 1' || fail "after the reconfigure, slurmd PIDs: $(slurmd_pids | xargs)"
    restarts
    job_finishes
    stays_tracked
}

watcher() { UNIT=slurmd-wait-ready-watch@slurmd unit "$1"; }
watcher_waits() { [[ $(watcher StatusText) == *path-missing* ]]; }

# gated_node SECONDS: a node with the package, whose start waits that long for /run/go
gated_node() {
    stock_cluster
    local_config
    settings "TimeoutSec=$1" Path=/run/go
    chroot "$NODE" dpkg --install /root/old.deb
    boot
}

@test "upgrade while the watcher waits" {
    gated_node 1
    within 15 watcher_waits || fail "set-up: no watcher: $(state)"
    local before
    before=$(watcher MainPID)
    lab on node dpkg --install /root/new.deb
    [[ $(watcher MainPID) == "$before" ]] || fail "the watcher was restarted or stopped"
    lab on node touch /run/go
    serves 10
    within 5 nothing_resident || fail "a helper stays resident"
}

@test "upgrade while the start is held" {
    gated_node 60
    held path-missing
    lab on node dpkg --install /root/new.deb
    unit_is activating || fail "the start ended: $(state)"
    lab on node touch /run/go
    serves 10
}

# bats test_tags=every-suite
@test "removal while the watcher waits" {
    gated_node 1
    within 15 watcher_waits || fail "set-up: no watcher: $(state)"
    lab on node dpkg --remove slurmd-wait-ready
    nothing_resident || fail "the watcher outlived its package"
    is_stock
    lab on node systemctl start slurmd
    serves
}

@test "installation into an image, and purge" {
    not_sanitized the image has no /proc
    stock_cluster
    configless
    disable_unit "$NODE" slurmd
    local before
    before=$(find "$NODE/etc/systemd" | sort)
    chroot "$NODE" dpkg --install /root/old.deb
    [[ $(find "$NODE/etc/systemd" | sort) == "$before" ]] || fail "a unit was enabled or changed"
    echo Repair=no >>"$NODE/etc/slurmd-wait-ready.conf"
    chroot "$NODE" dpkg --install /root/new.deb
    grep -qx Repair=no "$NODE/etc/slurmd-wait-ready.conf"
    chroot "$NODE" slurmd-wait-ready validate
    chroot "$NODE" slurmd-wait-ready explain | grep -q '^ExecStartPre='
    chroot "$NODE" systemctl enable slurmd
    boot
    serves
    verified
    lab on node journalctl --list-catalog | grep -q 'slurmd-wait-ready: munge-key-mismatch'
    lab halt node
    chroot "$NODE" dpkg --purge slurmd-wait-ready
    [[ -z $(our_files) ]] || fail "left behind: $(our_files)"
}

# The recipe of docs/install.md, on an image with the random key that munge's package made.
@test "provisioning after the boot, in cloud-init's order" {
    cluster
    new_key "$NODE"
    cp "$CTL/etc/munge/munge.key" "$NODE/root/"
    disable_unit "$NODE" slurmd
    boot
    configless
    settings Path=/run/provisioned
    lab on node 'systemctl enable --now --no-block slurmd && cat /root/munge.key >/etc/munge/munge.key'
    held path-missing
    lab on node 'touch /run/provisioned && slurmd-wait-ready wait --registered --timeout=30'
    serves
}

# bats test_tags=every-suite
@test "package pulls in no daemon" {
    local root needs
    root=$(packaged)
    needs=$(dpkg-deb --field "$root"/debs/*.deb Pre-Depends Depends Recommends)
    [[ $needs == *libmunge2* ]]
    run grep -E 'slurm|sackd|\bmunge\b|curl' <<<"$needs"
    ((status == 1))
}
