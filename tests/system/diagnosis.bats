#!/usr/bin/env bats
# `slurmd-wait-ready check`: run from a shell, with none of the unit's environment.

load common

# bats test_tags=every-suite
@test "healthy node has no findings" {
    cluster
    configless
    boot
    serves
    verified
}

@test "key file open to others" {
    cluster
    configless
    chmod 644 "$NODE/etc/munge/munge.key"
    boot
    diagnosed fail munge-key-permissions
}

@test "munged hangs" {
    cluster
    local_config
    disable_unit "$NODE" slurmd
    booted
    lab on node systemctl kill -s STOP munge
    local start=$SECONDS
    diagnosed fail munge-hung
    ((SECONDS - start <= 6)) || fail "check took $((SECONDS - start)) s"
}

@test "munged holds an old key" {
    cluster
    configless
    new_key "$NODE"
    disable_unit "$NODE" slurmd
    booted
    sleep 1
    copy_key "$CTL" "$NODE"
    diagnosed fail munge-key-stale
}

# bats test_tags=every-suite
@test "key changed under a running slurmd" {
    cluster
    local_config
    boot
    serves
    new_key "$CTL"
    lab on ctl systemctl restart munge
    diagnosed fail munge-key-mismatch
}

# bats test_tags=every-suite
@test "slurmdbd of another cluster has another key" {
    only_on bookworm
    cluster
    accounting_host
    new_key "$OTHER"
    lab boot other
    within 40 lab on other 'ss -ltn | grep :6819' || fail "set-up: slurmdbd did not start"
    lab boot ctl
    within 5 lab on ctl systemctl is-active munge
    HOST=ctl diagnosed fail munge-key-mismatch --unit=slurmctld
}

@test "something else on the controller port" {
    cluster
    configless
    disable_unit "$CTL" slurmctld
    printf '%s\n' '[Socket]' ListenStream=6817 Accept=yes >"$CTL/etc/systemd/system/banner.socket"
    printf '%s\n' '[Service]' StandardInput=socket 'ExecStart=sh -c "echo SSH-2.0-banner; sleep 1"' \
        >"$CTL/etc/systemd/system/banner@.service"
    booted
    lab on ctl systemctl start banner.socket
    diagnosed fail not-slurm
}

@test "something else on the slurmd port" {
    cluster
    local_config
    disable_unit "$NODE" slurmd
    booted
    lab on node dnsmasq --no-resolv --port=6818
    diagnosed fail port-in-use
}

# bats test_tags=every-suite
@test "unit disagrees with slurmd" {
    only_on trixie forky
    cluster
    override "$NODE" slurmd '[Service]' ExecStart= 'ExecStart=/usr/sbin/slurmd --conf-server=ctl'
    boot
    serves
    diagnosed warn unit-mismatch
}

# bats test_tags=every-suite
@test "registration rejected" {
    cluster
    edit_slurm_conf 's/^NodeName=node.*/& RealMemory=99999999/'
    configless
    boot
    within 10 unit_is active || fail "a working slurmd was stopped: $(state)"
    status_names 'registration-invalid|node-drained' || fail "the status hides it: $(state)"
    diagnosed 'warn|fail' 'registration-invalid|node-drained'
    lab on node slurmd-wait-ready check | grep -qi RealMemory || fail "the controller's reason is not shown"
}

@test "two nodes share a spool directory" {
    cluster
    slurm_conf 'NodeName=other CPUs=1'
    OTHER=$(host other "$SUITE" 3)
    copy_key "$CTL" "$OTHER"
    enable_unit "$OTHER" slurmd
    local_config
    local_config "$OTHER"
    mount --bind "$NODE/var/lib/slurm/slurmd" "$OTHER/var/lib/slurm/slurmd"
    boot
    serves
    lab boot other
    HOST=other within 10 unit_is active || true
    diagnosed 'warn|fail' spool-shared
}

@test "nss slurm floods the log" {
    cluster
    slurm_conf LaunchParameters=enable_nss_slurm SlurmdDebug=debug2
    sed -i -E 's/^(passwd|group): */&slurm /' "$NODE/etc/nsswitch.conf"
    configless
    boot
    serves
    diagnosed warn nss-slurm-logging
}
