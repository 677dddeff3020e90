#!/usr/bin/env bats
# After a start has failed: healing, the repairs, and what the watcher must leave alone.

load common

invocation_stays() {
    local before
    before=$(unit InvocationID)
    sleep "$1"
    [[ $(unit InvocationID) == "$before" ]] || fail "the unit was started again"
}

offer_times() { sed -n 's/^\[\([^]]*\)\].*decode failed.*/\1/p' "$CTL/var/log/slurm/slurmctld.log" | date -f - +%s; }
offers_reach() { (($(offer_times | wc -l) >= $1)); }

is_traced() { on_node "grep -q '^TracerPid:.[1-9]' /proc/$1/status"; }

# bats test_tags=every-suite
@test "the watcher starts munged when its key arrives, then slurmd, and ends" {
    cluster
    configless
    settings TimeoutSec=1
    mv "$NODE/etc/munge/munge.key" "$NODE/root/"
    boot
    gives_up
    on_node mv /root/munge.key /etc/munge/
    serves
    within 5 nothing_resident
    status_is_clear
}

@test "a unit that is disabled or masked meanwhile is not started" {
    local verb
    for verb in disable mask; do
        cluster
        local_config
        settings TimeoutSec=1 Path=/run/go
        boot
        gives_up
        on_node "systemctl $verb slurmd; touch /run/go"
        within 5 nothing_resident
        no_slurmd
    done
}

@test "a unit that was started by hand heals, also after reset-failed and a restart of systemd" {
    cluster_by_hand
    settings TimeoutSec=1 Path=/run/go
    booted
    refute on_node systemctl start slurmd
    on_node 'systemctl reset-failed; systemctl daemon-reexec; touch /run/go'
    serves
}

# bats test_tags=every-suite
@test "a stop while the gate waits leaves the unit inactive" {
    cluster
    local_config
    settings Path=/run/go
    boot
    held path-missing
    on_node 'systemctl stop slurmd; touch /run/go'
    sleep 1
    unit_is inactive
    status_is_clear
    nothing_resident
    no_slurmd
}

# bats test_tags=every-suite
@test "a fault that returns between the gate and slurmd goes to the watcher" {
    cluster
    local_config
    mkdir "$NODE/srv/spool"
    echo SlurmdSpoolDir=/srv/spool/d >>"$NODE/etc/slurm/slurm.conf"

    # What another generator adds can come after our drop-in.
    # shellcheck disable=SC2016
    script "$NODE" /etc/systemd/system-generators/late 'mkdir -p "$1/slurmd.service.d"' \
        'printf "[Service]\nExecStartPre=-/bin/sh -c \"mkdir /run/once && rmdir /srv/spool\"\n" >"$1/slurmd.service.d/zzz.conf"'
    boot
    gives_up
    status_names directory-missing
    on_node mkdir /srv/spool
    serves
}

@test "a slurmd that dies of its configuration is started again only once that changes" {
    cluster
    local_config
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    boot
    gives_up
    invocation_stays 5
    on_node sed -i /NoSuchKeyword/d /etc/slurm/slurm.conf
    serves
}

# bats test_tags=every-suite
@test "a slurmd that had started and then dies stays down" {
    cluster
    local_config
    boot
    serves
    on_node systemctl kill -s KILL slurmd
    sleep 2
    within 5 unit_is failed
    within 5 nothing_resident
    no_slurmd
}

@test "a unit that requires munge heals after munge has failed" {
    cluster
    configless
    override "$NODE" slurmd '[Unit]' Requires=munge.service '[Service]' Restart=always
    mv "$NODE/etc/munge/munge.key" "$NODE/root/"
    boot
    within 8 journal_has munge-key-missing
    on_node mv /root/munge.key /etc/munge/
    serves
}

@test "a dependency that fails twice is tried again" {
    cluster
    local_config
    printf '%s\n' '[Service]' Type=oneshot 'ExecStart=/bin/sh -c "echo >>/run/tries; test -e /run/go"' \
        >"$NODE/etc/systemd/system/site.service"
    override "$NODE" slurmd '[Unit]' Requires=site.service After=site.service
    boot
    within 10 on_node "awk 'END { exit NR < 2 }' /run/tries"
    sleep 1
    on_node 'touch /run/go; echo "# any change" >>/etc/slurm/slurm.conf'
    serves
}

@test "a fault that only the unit can see causes no restart loop" {
    cluster
    mkdir "$NODE/home/slurm"
    cp "$CTL"/etc/slurm/*.conf "$NODE/home/slurm/"
    echo SlurmdSpoolDir=/home/slurm/spool/d >>"$NODE/home/slurm/slurm.conf"
    mkdir "$NODE/home/slurm/spool"
    options -f /home/slurm/slurm.conf
    override "$NODE" slurmd '[Service]' TemporaryFileSystem=/home BindReadOnlyPaths=/home/slurm/slurm.conf BindReadOnlyPaths=/home/slurm/cgroup.conf
    settings TimeoutSec=1
    boot
    within 10 journal_has 'Main process exited'
    sleep 1
    invocation_stays 7
}

@test "the leftover of a unit that has been disabled is left running" {
    outliving_slurmd
    local old
    old=$(unit MainPID)
    settings Path=/run/go TimeoutSec=1
    refute on_node 'systemctl stop slurmd; systemctl start slurmd'
    on_node 'systemctl disable slurmd; touch /run/go'
    within 5 nothing_resident
    [[ $(slurmd_pids) == "$old" ]]
}

@test "a unit that requires munge survives the restart of munge" {
    cluster
    configless
    override "$NODE" slurmd '[Unit]' Requires=munge.service
    new_key "$NODE"
    disable_unit "$NODE" slurmd
    booted
    copy_key "$CTL" "$NODE"
    on_node timeout 15 systemctl start slurmd
    serves
}

@test "munge is restarted once for a new key that is wrong too, and never for one that it would refuse" {
    cluster
    configless
    new_key "$NODE"
    boot
    held munge-key-mismatch
    new_key "$NODE"
    within 5 journal_has 'Restarting munge'
    held munge-key-mismatch
    UNIT=munge invocation_stays 2

    local munged
    munged=$(UNIT=munge unit MainPID)
    chmod 644 "$NODE/etc/munge/munge.key"
    held munge-key-stale
    [[ $(UNIT=munge unit MainPID) == "$munged" ]]
}

@test "Repair=no leaves munge and a leftover alone" {
    cluster
    configless
    settings Repair=no
    override "$NODE" slurmd '[Service]' KillMode=none
    new_key "$NODE"
    boot
    held munge-key-mismatch
    copy_key "$CTL" "$NODE"
    held munge-key-stale
    on_node systemctl restart munge
    serves
    local old
    old=$(unit MainPID)
    on_node 'systemctl stop slurmd; systemctl start --no-block slurmd'
    within 5 status_names duplicate-slurmd
    sleep 1
    [[ $(slurmd_pids) == "$old" ]]
}

@test "a leftover lives while anything else holds, and is killed if it ignores SIGTERM" {
    outliving_slurmd
    local old
    old=$(unit MainPID)
    settings Path=/run/go
    on_node 'systemctl stop slurmd; systemctl start --no-block slurmd'
    within 5 status_names path-missing
    sleep 1
    [[ $(slurmd_pids) == "$old" ]]
    on_node "setsid -f strace -f -p $old -e inject=all:delay_enter=60s -o /dev/null >/dev/null 2>&1"
    within 10 is_traced "$old"
    sleep 0.5 # for its other threads
    on_node touch /run/go
    within 10 journal_has 'Sent SIGKILL'
    on_node pkill -KILL -x strace || true
    serves 10
}

# bats test_tags=every-suite
@test "a rejected key is offered once in ten seconds" {
    only_on bookworm trixie
    cluster
    configless
    settings TimeoutSec=5
    new_key "$NODE"
    boot
    held munge-key-mismatch
    sleep 15
    within 15 offers_reach 4 # the first is made twice, to tell a wrong key from a wrong clock
    (($(offer_times | sed -n 3p) - $(offer_times | sed -n 1p) >= 9))
    (($(offer_times | sed -n 4p) - $(offer_times | sed -n 3p) >= 9))
}

@test "mounts wake the watcher unless the controller is the cause, and a container's host name does not" {
    forks_amid_mounts() {
        local pid tracer
        pid=$(UNIT=slurmd-wait-ready-watch@slurmd unit MainPID)
        tracer=$(on_node "strace -e trace=clone,clone3 -o /root/trace -p $pid >/dev/null 2>&1 & echo \$!")
        within 10 is_traced "$pid"
        on_node "for i in {1..20}; do mount -t tmpfs none /mnt; unshare --uts hostname guest; sleep 0.2; done
            kill $tracer; tail -s 0.1 --pid=$tracer -f /dev/null"
        grep -c clone "$NODE/root/trace" || true
    }
    cluster
    configless
    settings TimeoutSec=1 Path=/run/go
    new_key "$NODE"
    boot
    gives_up
    within 5 on_node 'systemctl status slurmd-wait-ready-watch@slurmd | grep Status:.*munge-key-mismatch'
    (($(forks_amid_mounts) < 10))
    copy_key "$CTL" "$NODE"
    within 10 journal_has path-missing
    (($(forks_amid_mounts) >= 15))
}

@test "slow DNS delays a start but does not refuse it" {
    cluster
    configless
    sed -i /ctl/d "$NODE/etc/hosts"
    printf '%s\n' 'options timeout:3' 'nameserver 192.0.2.1' 'nameserver 127.0.0.1' >"$NODE/etc/resolv.conf"
    disable_unit "$NODE" slurmd
    booted
    silence ctl udp dport 53
    on_node dnsmasq --no-resolv --no-hosts --local=/ctl/ --host-record=ctl,192.0.2.1
    on_node systemctl start slurmd
    within 20 node_is_idle
}

@test "a slurmd in a long health check passes, and the status follows its registration" {
    cluster
    health_check 'until test -e /run/go; do sleep 0.1; done'
    local_config
    override "$NODE" slurmd '[Service]' TimeoutStartSec=6
    boot
    within 10 unit_is active
    status_names not-registered
    on_node touch /run/go
    serves
    within 5 status_is_clear
    within 5 nothing_resident
}

# bats test_tags=every-suite
@test "the death of the readiness step leaves slurmd running" {
    cluster
    health_check 'until test -e /run/go; do sleep 0.1; done'
    local_config
    boot
    within 5 on_node 'pgrep -x health'
    local pid
    pid=$(slurmd_pids | head -n1)
    within 5 on_node 'pkill -KILL -f "^/usr/bin/slurmd-wait-ready ready"'
    on_node touch /run/go
    serves
    [[ $(unit MainPID) == "$pid" ]]
}

@test "a key that arrives with a mount is a new key, whether munged has failed or holds another" {
    local before
    for before in 'rm munge.key' 'head -c 128 /dev/urandom >munge.key'; do
        cluster
        configless
        cp -a "$NODE/etc/munge" "$NODE/srv/"
        (cd "$NODE/etc/munge" && eval "$before")
        boot
        held 'munge-key-missing|munge-key-mismatch'
        on_node mount --bind /srv/munge /etc/munge
        serves 30
    done
}

# bats test_tags=every-suite
@test "a stray SIGTERM does not end the watcher, and a stop does not fail it" {
    local watcher=slurmd-wait-ready-watch@slurmd
    watcher_waits() { UNIT=$watcher status_names path-missing; }
    cluster
    local_config
    settings TimeoutSec=1 Path=/run/go
    boot
    gives_up
    within 10 watcher_waits
    on_node systemctl stop slurmd
    UNIT=$watcher within 5 unit_is inactive
    refute on_node systemctl start slurmd
    within 10 watcher_waits
    on_node "kill $(UNIT=$watcher unit MainPID); sleep 0.5; touch /run/go"
    serves 15
}

@test "in observe mode the watcher starts nothing" {
    cluster
    local_config
    disable_unit "$CTL" slurmctld
    settings Mode=observe
    boot
    warned controller-unreachable
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    on_node systemctl restart slurmd || true
    gives_up
    on_node sed -i /NoSuchKeyword/d /etc/slurm/slurm.conf
    within 5 nothing_resident
    no_slurmd
}
