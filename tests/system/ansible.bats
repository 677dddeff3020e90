#!/usr/bin/env bats
# The Ansible collection: its role, its fleet playbook, and the two ways to install it.

load common
load ansible/helpers

setup_file() {
    ((EUID == 0)) || skip "the lab needs root"
    ansible_prepare
}

## Installing

@test "role takes a stock node from a package file to a job" {
    stock_cluster
    boot
    local variables
    variables="@package_file: $(package_file), @service: started, @settings: {TimeoutSec: 5min}"

    role "$variables" --check
    changed 5
    not_installed
    no_slurmd

    role "$variables"
    node_is_idle || fail "the play ended before the node registered"
    serves
    [[ $(unit TimeoutStartUSec) == '5min 10s' ]] || fail "the generator has not seen TimeoutSec="

    role "$variables"
    changed 0
    [[ -z $(lab on node find /tmp -name "'slurmd-wait-ready*'") ]] || fail "a copy of the package was left"
}

@test "role installs from an apt repository, beside a running job" {
    stock_cluster
    enable_unit "$NODE" slurmd
    apt_repository
    boot
    lab on node apt-get update
    within 10 node_is_idle
    start_long_job
    local before
    before=$(unit MainPID)

    role '@service: started' --check
    changed 1
    not_installed
    role '@service: started'
    changed 1
    verified
    role '@service: started, @state: latest'
    changed 0
    role '@state: absent'
    not_installed

    [[ $(unit MainPID) == "$before" ]] || fail "slurmd was restarted"
    job_finishes
}

# deferred_munge_restart VARIABLES
deferred_munge_restart() {
    stock_cluster
    new_key "$NODE"
    boot
    play "$PLAYS/site.yml" "key: $CTL/etc/munge/munge.key, @package_file: $(package_file), $1"
    ansible_says 'RUNNING HANDLER \[Restart munge\]'
    [[ $(sed -n '/RUNNING HANDLER/,$p' <<<"$SAID") != *TASK* ]] || fail "the handler ran early"
    serves
}

@test "role starts slurmd before a deferred munge restart" {
    deferred_munge_restart '@service: started'
}

@test "site's own task starts slurmd before a deferred munge restart" {
    deferred_munge_restart '@service: unchanged'
}

## Settings

@test "role writes good settings and refuses bad ones" {
    cluster
    lab boot node
    role '@settings: {Mode: off, Repair: no, Path: [/a, /b], URL: "http://me:secret@ctl/"}' --diff
    ansible_never_says secret
    [[ $(stat -c %a "$NODE$SETTINGS") == 600 ]] || fail "users can read the password"
    diff <(sed 1d "$NODE$SETTINGS") <(printf '%s\n' '[Wait]' Mode=off Path=/{a,b} Repair=no URL=http://me:secret@ctl/)
    [[ $(unit ExecStartPre) != *slurmd-wait-ready* ]] || fail "Mode=off has no effect"

    role_fails '@settings: {Mode: sometimes}'
    ansible_says ':3: Mode=: expected enforce, observe or off'
    grep -qx Mode=off "$NODE$SETTINGS" || fail "the good file was replaced"

    role ''
    [[ ! -e $NODE$SETTINGS && $(unit ExecStartPre) == *slurmd-wait-ready* ]] || fail "the settings outlive their variable"
}

@test "role refuses variables that make no sense" {
    role_fails '@service: running'
    ansible_says 'must be one of: unchanged, started, stopped'
    role_fails '@service: started, @state: absent'
    ansible_says 'needs the package'
    role_fails '@package_file: source.tar.gz'
    ansible_says 'must end in .deb or .rpm'
}

## Starting and stopping

@test "play fails with the cause and the remedy" {
    cluster
    configless
    new_key "$NODE"
    disable_unit "$NODE" slurmd
    boot
    role_fails '@service: started, @timeout: 2'
    ansible_says '^fatal: .*"msg": ".*ctl.* rejects .* Copy .*munge.key.* \[munge-key-mismatch\]"'
    ansible_never_says 'systemctl status'

    lab on node 'systemctl stop slurmd; systemctl mask slurmd'
    role_fails '@service: started, @timeout: 600'
    ansible_says '^fatal: .*systemctl unmask slurmd.* \[unit-missing\]"'

    copy_key "$CTL" "$NODE"
    lab on node systemctl unmask slurmd
    lab on ctl scontrol update NodeName=node State=DRAIN Reason=repairs
    role '@service: started'
    ansible_says '"msg": ".*repairs.* \[node-drained\]"'
    lab on ctl scontrol update NodeName=node State=RESUME
    serves
}

@test "play fails when the daemon dies" {
    cluster
    local_config
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    disable_unit "$NODE" slurmd
    boot
    role_fails '@service: started, @timeout: 4'
    ansible_says '^fatal: .*journalctl -u slurmd.* \[start-failed\]"'

    echo 'not an assignment' >"$NODE/etc/slurmd-wait-ready.conf"
    role_fails '@service: started'
    ansible_says '^fatal: .*"msg": ".*/etc/slurmd-wait-ready.conf:1: '
}

@test "role starts sackd only if it runs" {
    only_on trixie forky
    cluster
    disable_unit "$NODE" slurmd
    echo SACKD_OPTIONS=--conf-server=ctl >"$NODE/etc/default/sackd"
    override "$NODE" sackd '[Service]' ExecStartPre=/bin/false
    boot
    role_fails '@service: started, @unit: sackd, @timeout: 2'
    ansible_says '^fatal: .*journalctl -u sackd.* \[start-failed\]"'

    rm "$NODE/etc/systemd/system/sackd.service.d/override.conf"
    lab on node systemctl daemon-reload
    role '@service: started, @unit: sackd'
    UNIT=sackd within 2 unit_is active || fail "sackd does not run: $(UNIT=sackd state)"
}

@test "role stops a failed unit's watcher" {
    waiting_node
    role '@service: stopped, @settings: {Path: /go}' --check
    ansible_says 'changed: \[node\]'
    watcher_waits || fail "check mode stopped it: $(state)"

    role '@service: stopped, @settings: {Path: /go}'
    stays_down
    unit_is inactive || fail "the unit is not at rest: $(state)"
    role '@service: stopped, @settings: {Path: /go}'
    changed 0

    lab on node systemctl start slurmd
    serves
    role '@service: stopped, @settings: {Path: /go}'
    changed 1
    no_slurmd
}

@test "role removes the package under a waiting watcher" {
    waiting_node
    role '@service: stopped, @state: absent'
    not_installed
    stays_down
    [[ $(lab on node systemctl cat slurmd) != *slurmd-wait-ready* ]] || fail "the drop-in stays"
    [[ $(lab on node systemctl list-units --all --type=service) != *slurmd-wait-ready* ]] || fail "a unit of ours stays"
    unit_is inactive || fail "the unit is not at rest: $(state)"
    role '@service: stopped, @state: absent'
    changed 0

    lab on node systemctl start slurmd
    serves
}

## The fleet

@test "fleet playbook groups nodes by cause" {
    cluster
    configless
    local name root number=3
    for name in key1 key2 stopped gated bare; do
        slurm_conf "NodeName=$name NodeAddr=192.0.2.$((++number)) CPUs=1"
        root=$(LAB_STOCK=$([[ $name != bare ]] || echo 1) host "$name" "$SUITE" "$number")
        NODE=$root configless
        if [[ $name == key? ]]; then new_key "$root"; else copy_key "$CTL" "$root"; fi
        if [[ $name == gated ]]; then NODE=$root settings Path=/scratch Warn=path-missing; fi
    done
    boot
    for name in key1 key2 stopped gated bare; do
        lab boot "$name"
        lab on "$name" systemctl start munge
    done
    serves

    # Lab hosts have no sudo, so becoming someone else fails on the one host that tries.
    printf '%s ansible_become=false\n' off node key1 stopped key2 gated bare >"$BATS_TEST_TMPDIR/hosts"
    echo 'ctl ansible_become_user=slurm' >>"$BATS_TEST_TMPDIR/hosts"
    INVENTORY=$BATS_TEST_TMPDIR/hosts play slurmd_wait_ready.node.fleet ''
    diff <(sed -n 's/^ *"\([a-z].* ([0-9]*): .*\)",\?$/\1/p' <<<"$SAID") - <<'GROUPS'
check-failed (1): ctl
host-unreachable (1): off
munge-key-mismatch (2): key1,key2
not-installed (1): bare
path-missing, a warning (1): gated
ready, but slurmd is not running (1): stopped
ready (1): node
GROUPS
    ansible_says '"    key1: .* rejects '
    ansible_says '"    Remedy: Copy '
    ansible_never_says 'changed=[1-9]'
}

## The collection itself

@test "collection installs from a git URL" {
    local repository=$BATS_TEST_TMPDIR/project
    mkdir "$repository"
    cp -r "$COLLECTION" "$repository/ansible"
    git -C "$repository" init -q
    git -C "$repository" add .
    git -C "$repository" -c user.name=test -c user.email=test@localhost commit -qm Test

    local ANSIBLE_COLLECTIONS_PATH=$BATS_TEST_TMPDIR/collections
    export ANSIBLE_COLLECTIONS_PATH
    ansible_run ansible-galaxy collection install "git+file://$repository#/ansible"
    stock_cluster
    boot
    role "@package_file: $(package_file), @service: started" -vv
    ansible_says "^task path: $ANSIBLE_COLLECTIONS_PATH/"
    serves
}
