#!/usr/bin/env bats
# Each cause that diagnosis.bats leaves out, provoked for real, with its evidence and where possible its remedy.

load common

## munge

@test "munged stopped" {
    cluster_by_hand
    booted
    on_node systemctl stop munge
    diagnosed fail munge-down
    says '^skip +controller'
    follow_remedy munge-down
    verified
}

@test "munged killed, with its socket left behind" {
    cluster_by_hand
    override "$NODE" munge '[Service]' Restart=no RuntimeDirectoryPreserve=yes
    booted
    on_node systemctl kill -s KILL munge
    on_node test -S /run/munge/munge.socket.2
    diagnosed fail munge-down
}

@test "each fault in the files of munged is named, and its remedy works" {
    local fault
    cluster_by_hand
    override "$NODE" munge '[Unit]' StartLimitIntervalSec=0
    booted
    for fault in 'chmod 640 /etc/munge/munge.key' 'chown root /etc/munge/munge.key' 'chmod 777 /etc/munge' \
        'chown slurm /etc/munge' 'chmod 700 /etc/munge; chown root /etc/munge' 'chmod 775 /etc' 'chmod 777 /var/log/munge' \
        'chown slurm /var/lib/munge'; do
        refute on_node "$fault; systemctl restart munge"
        says "refuses to start, since ${fault##* } .*munge-key-permissions"
        follow_remedy munge-key-permissions
        verified
    done
    on_node 'mv /etc/munge/munge.key /root; systemctl restart munge' || true
    diagnosed fail munge-key-missing
}

@test "a key at a path that the options of munged give" {
    cluster_by_hand
    echo 'OPTIONS="--key-file /etc/munge/site.key"' >"$NODE/etc/default/munge"
    boot
    says '/etc/munge/site.key does not exist'
}

# bats test_tags=every-suite
@test "clock skew comes with its size and direction" {
    cluster_by_hand
    shift_clock "$CTL" -900 munge slurmctld
    booted
    says 'ctl:6817 is (899|90[01]) s behind .*clock-skew'
}

# bats test_tags=every-suite
@test "a backup controller with another key" {
    cluster
    backup_controller
    local_config
    boot
    lab boot other
    serves
    within 15 says '^ok +controller +other:6817 .*stands by'
    verified
    new_key "$OTHER"
    lab on other systemctl restart munge
    says '^warn +controller +other:6817 rejects .*munge-key-mismatch'
    says '^ok +controller +ctl:6817'
}

# bats test_tags=every-suite
@test "slurmdbd is down, then accepts, also through a second munged" {
    only_on bookworm
    export HOST=ctl
    cluster
    accounting_host
    new_key "$OTHER"
    install -p -o "$(stat -c %u "$CTL/etc/munge/munge.key")" -m 400 "$OTHER/etc/munge/munge.key" "$CTL/etc/munge/dbd.key"
    slurm_conf AccountingStoragePass=/run/munge/dbd.socket
    disable_unit "$CTL" slurmctld
    lab boot ctl
    within 5 lab on ctl systemctl is-active munge
    says 'munged does not listen at /run/munge/dbd.socket' --unit=slurmctld
    lab on ctl 'cd /run/munge; runuser -u munge -- munged --key-file=/etc/munge/dbd.key --syslog \
        --socket=/run/munge/dbd.socket --pid-file=/run/munge/dbd.pid --seed-file=/run/munge/dbd.seed'
    diagnosed fail slurmdbd-unreachable --unit=slurmctld
    lab boot other
    within 60 says '^ok +slurmdbd .*other:6819 accepts' --unit=slurmctld
    lab on ctl systemctl start slurmctld
    within 20 says '^ok +controller' --unit=slurmctld
    lab on ctl slurmd-wait-ready check --unit=slurmctld
}

@test "faults of slurm.key" {
    cluster
    auth_slurm
    local_config
    disable_unit "$NODE" slurmd
    boot
    verified
    on_node chmod 644 /etc/slurm/slurm.key
    diagnosed fail slurm-key-permissions
    follow_remedy slurm-key-permissions
    verified
    on_node rm /etc/slurm/slurm.key
    diagnosed fail slurm-key-missing
}

## The controller

@test "a controller that is unknown, absent, cut off, frozen, or not configless" {
    cluster
    edit_slurm_conf /enable_configless/d
    disable_unit "$NODE" slurmd
    configless
    booted
    diagnosed fail configless-disabled
    lab on ctl systemctl kill -s STOP slurmctld
    says 'does not answer.*controller-unreachable'
    lab on ctl systemctl kill -s KILL slurmctld
    within 3 says 'Connection refused.*controller-unreachable'
    silence ctl tcp dport 6817
    says 'timed out.*controller-unreachable'
    options --conf-server=nowhere
    diagnosed fail controller-unresolved
}

# bats test_tags=every-suite
@test "a node that is too old for its controller" {
    only_on bullseye bookworm
    cluster forky
    disable_unit "$NODE" slurmd
    configless
    booted
    diagnosed fail version-mismatch
}

## What the controller thinks of the node

# bats test_tags=every-suite
@test "drained and down, with the reason" {
    cluster
    edit_slurm_conf /^ReturnToService=/d # or the registration that follows the resume may undo the DOWN
    configless
    boot
    serves
    lab on ctl "scontrol update NodeName=node State=DRAIN Reason='fan 3'"
    diagnosed fail node-drained
    says 'drained since 20.*: fan 3 '
    [[ -z $(on_node slurmd-wait-ready check --quiet --ignore=node-down,node-drained) ]]
    on_node systemctl restart slurmd
    status_names node-drained
    nothing_resident
    follow_remedy node-drained
    lab on ctl "scontrol update NodeName=node State=DOWN Reason='new memory'"
    says 'down since 20.*: new memory .*node-down'
}

@test "a firewall that keeps the controller out" {
    cluster
    slurm_conf SlurmdTimeout=6 MessageTimeout=2
    configless
    boot
    serves
    silence node tcp dport 6818 ip saddr 192.0.2.1
    within 60 diagnosed fail node-not-responding
}

@test "a slurmd that does not answer, and a node that the controller lacks" {
    cluster_by_hand
    edit_slurm_conf 's/^NodeName=node/NodeName=other/'
    booted
    on_node systemctl start --no-block slurmd
    within 10 says 'ctl has no node node .*not-registered'
    within 10 says 'holds port 6818'
    on_node pkill -STOP -x slurmd
    says 'listens on port 6818 but does not answer'
}

@test "an address that leads elsewhere, or nowhere, or slowly" {
    cluster
    edit_slurm_conf 's/^NodeName=node/& NodeAddr=node-eth/'
    echo '192.0.2.2 node-eth' >>"$CTL/etc/hosts"
    configless
    boot
    serves
    says 'node-eth, which does not resolve here.*node-address'
    echo '192.0.2.77 node-eth' >>"$NODE/etc/hosts"
    says '192.0.2.77 is not an address of this host.*node-address'

    on_node "sed -i /node-eth/d /etc/hosts
        printf 'options timeout:1\nnameserver 192.0.2.1\nnameserver 127.0.0.1\n' >/etc/resolv.conf
        dnsmasq --no-resolv --no-hosts --host-record=node-eth,192.0.2.2"
    silence ctl udp dport 53
    diagnosed warn slow-lookup
}

## The node

@test "what slurmd itself needs" {
    cluster_by_hand
    booted
    on_node 'cp /etc/slurm/slurm.conf /root'
    with() { on_node "cp /root/slurm.conf /etc/slurm; printf '%s\n' $* >>/etc/slurm/slurm.conf"; }

    with SlurmUser=nobody-here
    diagnosed fail user-unknown
    with SlurmdSpoolDir=/srv/a/spool
    diagnosed fail directory-missing
    follow_remedy directory-missing
    verified
    with SlurmdLogFile=/srv/b/log
    diagnosed warn directory-missing
    with GresTypes=gpu
    on_node 'echo Name=gpu File=/dev/accel0 >/etc/slurm/gres.conf'
    diagnosed fail device-missing
    with "'Include extra.conf'"
    says 'slurm.conf:16 includes /etc/slurm/extra.conf, which does not exist .*config-missing'
    with "'what is this'"
    says 'slurm.conf:16: expected Key=value .*config-invalid'
    with AuthType=auth/none
    diagnosed warn unverified
    with "''"
    on_node hostname head
    diagnosed fail node-unknown
    on_node 'hostname node; ip address flush eth0'
    diagnosed fail interface-down
    on_node 'mv /usr/sbin/slurmd /root'
    diagnosed fail program-missing
    diagnosed fail unit-missing --unit=slurmd@none
}

@test "the site's gates" {
    cluster_by_hand
    settings Path=/none Mount=/srv Interface=ib0 'Command=/bin/sh -c "echo no GPU; exit 3"' URL=http://ctl:1/
    booted
    diagnosed fail path-missing
    diagnosed fail mount-missing
    says 'ib0 does not exist .*interface-down'
    says 'exits with status 3: no GPU .*command-failed'
    diagnosed fail url-failed
    settings Timeout=3
    run on_node slurmd-wait-ready check
    ((status == 2))
    says 'lab.conf:2: Timeout= is not a setting .*settings-invalid'
}

@test "a start that fails for a reason of its own" {
    cluster_by_hand
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    booted
    refute on_node systemctl start slurmd
    status_names start-failed
    diagnosed fail start-failed
}

# bats test_tags=every-suite
@test "the line that disagrees with the flags, and an override that mends it" {
    cluster
    exec_start '/usr/sbin/slurmd --conf-server=ctl' Type=simple
    boot
    serves
    says 'override.conf:2 has Type=simple, but [^ ]*override.conf:4 runs slurmd without -D.*compensates'
    follow_remedy unit-mismatch
    on_node systemctl restart slurmd
    serves
    verified
    status_is_clear
    refute on_node 'systemctl show slurmd -P ExecStart | grep wait-ready'
}

# bats test_tags=every-suite
@test "an edit that systemd has not loaded neither holds a start nor ends a wait" {
    cluster
    disable_unit "$NODE" slurmd
    settings TimeoutSec=2
    exec_start '/usr/sbin/slurmd --conf-server=ctl'
    booted
    exec_start '/usr/sbin/slurmd --conf-server=ctl:1'
    diagnosed warn unit-outdated
    on_node systemctl start slurmd
    serves
    status_names unit-outdated
    nothing_resident

    follow_remedy unit-outdated
    refute on_node systemctl restart slurmd
    local invocation
    invocation=$(unit InvocationID)
    sleep 1 # until the watcher keeps knocking
    exec_start '/usr/sbin/slurmd --conf-server=ctl'
    sleep 2
    says 'still runs /usr/sbin/slurmd --conf-server=ctl:1 .*unit-outdated'
    diagnosed fail controller-unreachable
    [[ $(unit InvocationID) == "$invocation" ]]
    follow_remedy unit-outdated
    serves
}

@test "each slurmd, who started it, and which holds the port" {
    cluster_by_hand
    booted
    on_node 'slurmd >/dev/null 2>&1; systemd-run --unit=debug -p Type=exec slurmd -D --conf-server=nowhere'
    within 5 node_is_idle
    says 'was started by hand.* and holds port 6818 .*duplicate-slurmd'
    says 'was started by debug.service and has no port open'
    says '^ok +port'
}

power_saving() {
    cluster
    slurm_conf SuspendProgram=/bin/true ResumeProgram=/bin/true SuspendTime=600 SuspendTimeout=300 ResumeTimeout=300
    configless
}

node_state_has() { lab on ctl scontrol show node node | grep -q "State=.*$1"; }

# bats test_tags=every-suite
@test "node-power-state: the controller waits for a boot that has not happened" {
    only_on bookworm trixie forky
    power_saving
    edit_slurm_conf 's/^NodeName=node.*/& State=CLOUD/'
    disable_unit "$NODE" slurmd
    booted
    lab on ctl scontrol update NodeName=node State=POWER_UP
    within 40 node_state_has POWERING_UP
    on_node systemctl start slurmd
    diagnosed fail node-power-state
    options --conf-server=ctl -b
    sleep 1
    on_node systemctl restart slurmd
    serves
    verified
}

@test "node-power-state: the node is powering down" {
    power_saving
    boot
    serves
    lab on ctl scontrol update NodeName=node State=POWER_DOWN_FORCE
    within 40 node_state_has POWERING_DOWN
    diagnosed fail node-power-state
}

@test "slurm-key-permissions: root can read the key, but sackd's user cannot" {
    export UNIT=sackd
    cluster
    auth_slurm
    disable_unit "$NODE" slurmd
    enable_unit "$NODE" sackd
    echo SACKD_OPTIONS=--conf-server=ctl >"$NODE/etc/default/sackd"
    chown 0:0 "$NODE/etc/slurm/slurm.key"
    settings TimeoutSec=1
    boot
    gives_up
    held slurm-key-permissions
    diagnosed fail slurm-key-permissions --unit=sackd
    on_node chown slurm /etc/slurm/slurm.key
    within 15 unit_is active
}
