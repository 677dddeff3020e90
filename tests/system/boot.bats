#!/usr/bin/env bats
# The main job: ordering, verified munge and controller, true readiness, duplicates.

load common

## Healthy nodes

# bats test_tags=every-suite
@test "healthy configless" {
    cluster
    configless
    boot
    serves
    stays_tracked
}

# bats test_tags=every-suite
@test "healthy local config" {
    cluster
    local_config
    boot
    serves
    stays_tracked
}

## Units that disagree with slurmd

unit_shape() {
    cluster
    override "$NODE" slurmd '[Service]' "${@:2}" ExecStart= "ExecStart=/usr/sbin/slurmd $1"
    boot
    serves
    stays_tracked
}

# bats test_tags=every-suite
@test "notify unit with daemonizing slurmd" {
    unit_shape --conf-server=ctl Type=notify
}

@test "simple unit with daemonizing slurmd" {
    unit_shape --conf-server=ctl Type=simple
}

@test "notify unit with foreground slurmd" {
    unit_shape '-D --conf-server=ctl' Type=notify
}

# bats test_tags=every-suite
@test "forking unit with wrong pid file" {
    unit_shape --conf-server=ctl Type=forking PIDFile=/run/wrong.pid
}

# A daemonizing override and a wrong key at once: stock Slurm leaves orphans and a dead unit.
# bats test_tags=every-suite
@test "wrong unit and wrong key" {
    cluster
    override "$NODE" slurmd '[Service]' Type=simple ExecStart= 'ExecStart=/usr/sbin/slurmd --conf-server=ctl'
    new_key "$NODE"
    boot
    held munge-key-mismatch
    lab on node systemctl restart --no-block slurmd
    held munge-key-mismatch
    copy_key "$CTL" "$NODE"
    lab on node systemctl restart munge
    serves
    stays_tracked
}

## What `systemctl start` means

# bats test_tags=every-suite
@test "start returns once registered" {
    cluster
    health_check 'sleep 2'
    local_config
    disable_unit "$NODE" slurmd
    boot
    lab on node systemctl start slurmd || fail "start failed: $(state)"
    node_is_idle || fail "start returned before the node registered"
}

# bats test_tags=every-suite
@test "start fails when slurmd dies" {
    cluster
    local_config
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    override "$NODE" slurmd '[Service]' Type=simple ExecStart= 'ExecStart=/usr/sbin/slurmd -D'
    disable_unit "$NODE" slurmd
    boot
    local code=0
    lab on node timeout 10 systemctl start slurmd || code=$?
    ((code == 1)) || fail "systemctl start exits $code for a slurmd that died"
}

@test "start fails within 30 seconds" {
    only_on bookworm trixie
    cluster
    configless
    disable_unit "$NODE" slurmd
    disable_unit "$CTL" slurmctld
    boot
    local code=0
    lab on node timeout 30 systemctl start slurmd || code=$?
    ((code == 1)) || fail "systemctl start exits $code with no controller"
    lab on node journalctl -u slurmd | grep -q controller-unreachable || fail "the journal gives no cause"
    sleep 2
    unit_is failed || fail "monitoring would not see the fault: $(state)"
    status_names controller-unreachable || fail "the status gives no cause: $(state)"
}

@test "stop after a failed start is final" {
    cluster
    configless
    disable_unit "$CTL" slurmctld
    boot
    within 30 unit_is failed || fail "the start did not end: $(state)"
    sleep 1
    lab on node systemctl stop slurmd
    lab on ctl systemctl start slurmctld
    sleep 4
    no_slurmd || fail "slurmd started after a stop"
    nothing_resident || fail "a helper stays resident"
}

@test "ordered after network online" {
    cluster
    local_config
    printf '%s\n' '[Unit]' Before=network-online.target '[Service]' Type=oneshot 'ExecStart=/bin/sleep 2' \
        >"$NODE/etc/systemd/system/slow-network.service"
    mkdir -p "$NODE/etc/systemd/system/network-online.target.wants"
    ln -s ../slow-network.service "$NODE/etc/systemd/system/network-online.target.wants/"
    boot
    serves
    (($(unit ExecMainStartTimestampMonotonic) > $(UNIT=slow-network unit ExecMainExitTimestampMonotonic))) ||
        fail "slurmd started before the network"
}

@test "broken settings hold nothing" {
    cluster
    local_config
    echo 'not an assignment' >"$NODE/etc/slurmd-wait-ready.conf"
    boot
    serves
    lab on node journalctl -b | grep -q 'slurmd-wait-ready.conf:1' || fail "the bad line is not reported"
}

# bats test_tags=every-suite
@test "boot is not held" {
    cluster
    configless
    new_key "$NODE"
    boot
    within 3 lab on node systemctl is-active multi-user.target || fail "multi-user.target is held"
    held munge-key-mismatch
}

## munge

@test "munge not enabled" {
    cluster
    configless
    disable_unit "$NODE" munge
    boot
    serves
}

# bats test_tags=every-suite
@test "key arrives after munged failed" {
    cluster
    configless
    mv "$NODE/etc/munge/munge.key" "$NODE/root/"
    boot
    held 'munge-down|munge-key-missing'
    lab on node mv /root/munge.key /etc/munge/
    serves
}

# bats test_tags=every-suite
@test "wrong key configless" {
    cluster
    configless
    new_key "$NODE"
    boot
    held munge-key-mismatch
    copy_key "$CTL" "$NODE"
    lab on node systemctl restart munge
    serves 3
}

# bats test_tags=every-suite
@test "wrong key local config" {
    cluster
    local_config
    new_key "$NODE"
    boot
    warned munge-key-mismatch
    copy_key "$CTL" "$NODE"
    lab on node systemctl restart munge
    serves 15
    within 5 status_is_clear || fail "the status is out of date: $(state)"
    within 5 nothing_resident || fail "a helper stays resident"
}

# bats test_tags=every-suite
@test "clock skew is not called a wrong key" {
    cluster
    configless
    shift_clock "$CTL" +900 munge slurmctld
    boot
    held clock-skew
}

# Common roles install the key, start slurmd, and restart munge only at the end of the play.
# bats test_tags=every-suite
@test "munged still holds the old key" {
    cluster
    configless
    new_key "$NODE"
    disable_unit "$NODE" slurmd
    boot
    within 5 lab on node systemctl is-active munge
    sleep 1
    copy_key "$CTL" "$NODE"
    lab on node timeout 10 systemctl start slurmd || fail "start failed: $(state)"
    serves
}

@test "munge restart leaves slurmd alone" {
    cluster
    local_config
    boot
    serves
    local before
    before=$(unit MainPID)
    lab on node 'systemctl restart munge; systemctl stop munge; systemctl start munge'
    serves
    [[ $(unit MainPID) == "$before" ]] || fail "slurmd was restarted"
}

## The controller

@test "controller 100 seconds late" {
    only_on bookworm trixie
    cluster
    configless
    disable_unit "$CTL" slurmctld
    boot
    sleep 100
    lab on ctl systemctl start slurmctld
    serves
    within 5 nothing_resident || fail "a helper stays resident"
}

# bats test_tags=every-suite
@test "configless disabled" {
    cluster
    configless
    edit_slurm_conf /enable_configless/d
    boot
    held configless-disabled
}

@test "controller name resolves late" {
    cluster
    configless
    sed -i /ctl/d "$NODE/etc/hosts"
    boot
    held controller-unresolved
    echo '192.0.2.1 ctl' >>"$NODE/etc/hosts"
    serves 3
}

# bats test_tags=every-suite
@test "local config needs no controller" {
    cluster
    local_config
    disable_unit "$CTL" slurmctld
    boot
    warned controller-unreachable
    lab on ctl systemctl start slurmctld
    serves 15
    within 5 status_is_clear || fail "the status is out of date: $(state)"
}

# bats test_tags=every-suite
@test "unconfigured host stays skipped" {
    only_on bullseye bookworm
    cluster
    boot
    lab on node timeout 3 systemctl start slurmd || fail "start did not skip: $(state)"
    unit_is inactive || fail "the unit is not inactive: $(state)"
}

## Duplicates

# bats test_tags=every-suite
@test "leftover of the unit is replaced" {
    cluster
    local_config
    boot
    serves
    local old
    old=$(unit MainPID)
    override "$NODE" slurmd '[Service]' KillMode=none
    lab on node 'systemctl daemon-reload; timeout 20 systemctl stop slurmd'
    [[ $(slurmd_pids) == "$old" ]] || fail "set-up: no leftover"
    rm "$NODE/etc/systemd/system/slurmd.service.d/override.conf"
    lab on node 'systemctl daemon-reload; timeout 10 systemctl start slurmd' || fail "start failed: $(state)"
    serves
    [[ $(unit MainPID) != "$old" ]] || fail "the leftover was adopted, not replaced"
}

# bats test_tags=every-suite
@test "slurmd started by hand is named and left" {
    cluster
    local_config
    disable_unit "$NODE" slurmd
    boot
    lab on node 'systemctl start munge; slurmd >/dev/null 2>&1'
    within 5 node_is_idle
    local stray
    stray=$(slurmd_pids)
    lab on node systemctl start --no-block slurmd
    within 5 status_names duplicate-slurmd || fail "the status does not name it: $(state)"
    unit StatusText | grep -qw "$stray" || fail "the status lacks its PID: $(state)"
    [[ $(slurmd_pids) == "$stray" ]] || fail "it was killed or joined by another"
    lab on node kill "$stray"
    serves
}

## Running jobs

# bats test_tags=every-suite
@test "restart under a job is never held" {
    cluster
    local_config
    boot
    within 5 node_is_idle || fail "the node is not idle: $(state)"
    start_long_job
    settings Path=/never-there
    lab on node timeout 5 systemctl restart slurmd || fail "the restart was held: $(state)"
    job_finishes
}

@test "job survives restart without controller" {
    cluster
    configless
    boot
    within 5 node_is_idle || fail "the node is not idle: $(state)"
    start_long_job
    lab on ctl systemctl stop slurmctld
    lab on node systemctl restart --no-block slurmd
    sleep 15
    lab on ctl systemctl start slurmctld
    within 20 unit_is active || fail "slurmd did not come back: $(state)"
    job_finishes
}
