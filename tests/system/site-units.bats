#!/usr/bin/env bats
# Units with commands, limits and a munge of the site's own.

load common

# own_unit LINE...: a hand-written unit in place of the package's
own_unit() { printf '%s\n' '[Unit]' After=munge.service '[Service]' "$@" >"$NODE/etc/systemd/system/slurmd.service"; }

# job_outlives_slurmd SIGNAL LINE...
job_outlives_slurmd() {
    cluster
    local_config
    script "$NODE" /usr/local/bin/launch /usr/sbin/slurmd
    own_unit RemainAfterExit=yes "${@:2}"
    boot
    within 15 node_is_idle
    within 10 unit_is active
    start_long_job
    on_node pkill "-$1" -x slurmd
    within 10 no_slurmd
    sleep 1
    on_node touch /tmp/go
    within 10 on_node test -e /tmp/done || fail "the job was killed: $(state)"
}

@test "where only RemainAfterExit= shelters jobs, they outlive a slurmd that is ended" {
    job_outlives_slurmd TERM Type=forking PIDFile=/run/slurmd.pid ExecStart=/usr/sbin/slurmd
}

@test "and one that crashes, and the remedy makes it safe to track slurmd" {
    job_outlives_slurmd KILL Type=oneshot ExecStart=/usr/sbin/slurmd
    refute says compensates
    follow_remedy unit-mismatch
    [[ $(unit KillMode) == process ]]
}

@test "and one behind a wrapper" {
    job_outlives_slurmd KILL Type=oneshot ExecStart=/usr/local/bin/launch
}

# bats test_tags=every-suite
@test "a forking unit's own commands find slurmd up, and its PID file" {
    cluster
    own_unit Type=forking KillMode=process PIDFile=/run/slurmd.pid 'ExecStart=/usr/sbin/slurmd --conf-server ctl' \
        'ExecStartPost=/usr/bin/scontrol update NodeName=%H Weight=7' \
        'ExecStartPost=/bin/cp /run/slurmd.pid /run/seen' 'ExecReload=/usr/bin/pkill -HUP -F /run/slurmd.pid'
    boot
    serves
    [[ $(on_node cat /run/seen) == "$(unit MainPID)" ]]
    lab on ctl scontrol show node node | grep -q Weight=7
    on_node systemctl reload slurmd
    sleep 2
    serves
}

# bats test_tags=every-suite
@test "a command of the site's that fails the start is named" {
    local key
    for key in ExecStartPre ExecStartPost; do
        cluster
        local_config
        override "$NODE" slurmd '[Service]' "$key=-/bin/false" "$key=/usr/bin/test -e /run/go"
        boot
        within 15 journal_has "Failed: The unit's $key=/usr/bin/test exited with status 1"
        within 10 says "since its $key=/usr/bin/test exited with status 1"
    done
}

@test "what only the site's ExecStartPre= can make is waited for by trying again" {
    cluster
    edit_slurm_conf 's|^SlurmdSpoolDir=.*|SlurmdSpoolDir=/run/scratch/slurm/d|'
    local_config
    override "$NODE" slurmd '[Service]' 'ExecStartPre=-/bin/mkdir /run/scratch/slurm'
    settings TimeoutSec=1
    boot
    gives_up
    status_names directory-missing
    on_node mkdir /run/scratch
    serves 45
}

@test "but not while that could end a slurmd that someone has started by hand" {
    cluster
    local_config
    options -N typo
    override "$NODE" slurmd '[Service]' 'ExecStartPre=-/usr/bin/pkill -x slurmd'
    settings TimeoutSec=1
    boot
    gives_up
    on_node 'slurmd >/dev/null 2>&1'
    sleep 35
    refute journal_has 'Trying the start again'
    refute no_slurmd
}

# stays_calm LINE...: with that override every start fails, and the tries die down
stays_calm() {
    cluster
    local_config
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    override "$NODE" slurmd '[Service]' "$@"
    boot
    sleep 20
    (($(on_node journalctl -u slurmd | grep -cE 'Trying the start again|starting the unit') <= 2))
}

# bats test_tags=every-suite
@test "a slurmd that always dies under Restart= causes no loop" { stays_calm Restart=on-failure; }
@test "nor does an ExecStartPre= that always fails" { stays_calm ExecStartPre=/bin/false; }
@test "nor one that ends the watcher first" { stays_calm 'ExecStartPre=-/usr/bin/pkill slurmd' ExecStartPre=/bin/false; }

@test "slurmd outlives a reconfigure that fails where no command needs its PID file" {
    cluster
    local_config
    exec_start /usr/sbin/slurmd Type=forking 'ExecStartPost=/usr/bin/logger started'
    boot
    serves
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    on_node systemctl reload slurmd
    sleep 2
    unit_is active
    within 5 one_tracked_slurmd
}

# held_by_controller LINE...: a configless node with that override, whose first start has been failed
held_by_controller() {
    cluster
    configless
    disable_unit "$CTL" slurmctld
    settings TimeoutSec=1
    override "$NODE" slurmd "$@"
    boot
    within 15 journal_has 'Failing this start'
}

# bats test_tags=every-suite
@test "a long RestartSec= does not delay a start that was only held, but applies to a slurmd that dies" {
    held_by_controller '[Service]' Restart=on-failure RestartSec=300
    sleep 4
    lab on ctl systemctl start slurmctld
    serves 15
    within 5 nothing_resident
    on_node systemctl kill -s KILL slurmd
    sleep 5
    no_slurmd
}

# bats test_tags=every-suite
@test "a stop during RestartSec= is final" {
    held_by_controller '[Service]' Restart=on-failure RestartSec=300
    sleep 4
    on_node systemctl stop slurmd
    lab on ctl systemctl start slurmctld
    within 5 nothing_resident
    sleep 2
    no_slurmd
}

# bats test_tags=every-suite
@test "starts that were held do not use up the start limit" {
    held_by_controller '[Unit]' StartLimitIntervalSec=600 StartLimitBurst=2 '[Service]' Restart=on-failure
    within 15 journal_has 'repeated too quickly'
    lab on ctl systemctl start slurmctld
    serves 15
}

# bats test_tags=every-suite
@test "nor does Restart= hide that the unit has been disabled" {
    cluster
    local_config
    settings TimeoutSec=1 Path=/run/go
    override "$NODE" slurmd '[Unit]' StartLimitIntervalSec=600 StartLimitBurst=3 \
        '[Service]' Restart=on-failure RestartSec=2 'ExecStopPost=/bin/rm -f /etc/systemd/system/multi-user.target.wants/slurmd.service'
    boot
    within 30 journal_has 'repeated too quickly'
    on_node touch /run/go
    within 10 nothing_resident
    no_slurmd
}

@test "a fault that only the gate sees does not defeat the start limit" {
    held_by_controller '[Unit]' StartLimitIntervalSec=600 StartLimitBurst=3 \
        '[Service]' Restart=on-failure RestartSec=5 ReadOnlyPaths=/var/lib/slurm
    on_node systemctl stop slurmd
    lab on ctl systemctl start slurmctld
    within 10 lab on ctl sinfo
    on_node 'systemctl reset-failed; systemctl start --no-block slurmd'
    within 40 journal_has 'repeated too quickly'
}

@test "under a job, a unit with mounts of its own is not held by what the watcher cannot see" {
    cluster
    mkdir "$NODE"/srv/{real,seen}
    cp "$CTL"/etc/slurm/*.conf "$NODE/srv/real/"
    options -f /srv/seen/slurm.conf
    override "$NODE" slurmd '[Service]' BindReadOnlyPaths=/srv/real:/srv/seen
    settings TimeoutSec=1
    boot
    within 15 node_is_idle
    start_long_job
    on_node 'mv /srv/real/slurm.conf /root/; systemctl restart --no-block slurmd'
    within 15 journal_has 'Failing this start'
    on_node mv /root/slurm.conf /srv/real/
    within 80 unit_is active
    job_finishes
}

@test "a unit with mounts of its own stays held until the controller is back" {
    held_by_controller '[Service]' BindReadOnlyPaths=/srv
    sleep 5
    unit_is failed
    no_slurmd
    lab on ctl systemctl start slurmctld
    serves
}

@test "munge is started with its new key although it has reached its start limit" {
    cluster
    configless
    : >"$NODE/etc/munge/munge.key"
    override "$NODE" munge '[Unit]' StartLimitIntervalSec=600 StartLimitBurst=2 '[Service]' Restart=on-failure
    boot
    UNIT=munge within 15 journal_has 'repeated too quickly'
    copy_key "$CTL" "$NODE"
    serves 15
}

@test "a munged that the site has enabled under another name keeps its socket" {
    cluster
    configless
    disable_unit "$NODE" munge
    mkdir "$NODE/opt/munge"
    cp -a "$NODE/etc/munge/munge.key" "$NODE/opt/munge/"
    new_key "$NODE"
    printf '%s\n' '[Service]' Type=forking User=munge RuntimeDirectory=munge 'ExecStartPre=/bin/sleep 0.5' \
        'ExecStart=/usr/sbin/munged --key-file=/opt/munge/munge.key' >"$NODE/etc/systemd/system/site-munge.service"
    ln -s ../site-munge.service "$NODE/etc/systemd/system/multi-user.target.wants/"
    boot
    serves
    UNIT=munge unit_is inactive
    verified
}
