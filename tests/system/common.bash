# shellcheck shell=bash
# Loaded by every system test. Each test gets hosts of its own, of the Debian suite in $SUITE.
#
# scripts/test runs all tests on one suite, and those tagged every-suite on the others too.

# shellcheck source=tests/lab/cluster.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lab/cluster.bash"

setup() {
    ((EUID == 0)) || skip "the lab needs root"
    export LAB_ID=t$$
}

teardown() {
    [[ ${LAB_ID:-} == "t$$" ]] || return 0
    if [[ -z ${BATS_TEST_COMPLETED:-} ]]; then
        lab on "${HOST:-node}" journalctl -o short-precise -n 40 2>&1 || true
    fi
    local reports=
    if [[ ${LAB_CFLAGS:-} ]]; then
        reports=$(lab on node journalctl 2>/dev/null | grep -A8 -E 'Sanitizer|runtime error') || true
    fi
    end_hung_mount
    lab clean
    [[ -z $reports ]] || fail "$reports"
}

only_on() { [[ " $* " == *" $SUITE "* ]] || skip "only on $*"; }

on_node() { lab on node "$@"; }

# Boots, and returns once munged has had its chance to start.
booted() {
    boot
    within 5 lab on node systemctl is-active munge || true
}

# A node with its own slurm.conf, whose slurmd is left for the test to start.
cluster_by_hand() {
    cluster
    local_config
    disable_unit "$NODE" slurmd
}

# says PATTERN [OPTION...]: the output of `check` matches the extended regular expression
says() {
    local output
    output=$(lab on "${HOST:-node}" slurmd-wait-ready check "${@:2}") || true
    grep -Eq -- "$1" <<<"$output" || fail "check does not say '$1': $output"
}

# follow_remedy CAUSE: paste the command that `check` gives
follow_remedy() {
    local remedy
    remedy=$(on_node slurmd-wait-ready check --json |
        jq -r --arg cause "$1" 'first(.checks[] | select(.cause == $cause)).remedy')
    on_node "${remedy##*[Rr]un: }" || fail "the remedy fails: $remedy"
}

journal_has() { on_node journalctl -b -u "${UNIT:-slurmd}" | grep -Eq -- "$1"; }
refute() { if "$@"; then fail "unexpectedly true: $*"; fi; }
gives_up() { within 25 unit_is failed || fail "the start did not end: $(state)"; }

# traced CALLS ARGUMENT...: run `env ARGUMENT...` on the node, and keep those system calls for trace()
traced() {
    on_node "rm -f /root/trace.*
        ASAN_OPTIONS=detect_leaks=0 timeout 20 strace -ff -o /root/trace -e signal=none -e trace=$1 env ${*:2}"
}

# "PID CALL" lines, one process after another. In a common file, one's calls would cut another's in two.
trace() { (cd "$NODE/root" && grep -H '' trace.*) | sed -E 's/^trace\.([0-9]+):/\1 /'; }

# script ROOT PATH LINE...
script() { printf '%s\n' '#!/bin/sh' "${@:3}" | install -D /dev/stdin "$1$2"; }

health_check() {
    slurm_conf HealthCheckProgram=/usr/local/bin/health HealthCheckInterval=300
    script "$NODE" /usr/local/bin/health "$1"
}

# A node that serves with a slurmd that a stop will leave behind
outliving_slurmd() {
    cluster
    local_config
    override "$NODE" slurmd '[Service]' KillMode=none
    boot
    serves
    within 10 on_node '! pgrep -x slurmstepd' # a live step would open the site's gates
}

# exec_start COMMAND [LINE...]: an override with another ExecStart=
exec_start() { override "$NODE" slurmd '[Service]' "${@:2}" ExecStart= "ExecStart=$1"; }

# A backup controller on a third host, `other`, at $OTHER; not yet booted
backup_controller() {
    OTHER=$(host other "$SUITE" 3)
    copy_key "$CTL" "$OTHER"
    slurm_conf SlurmctldHost=other SlurmctldTimeout=10
    local_config "$OTHER"
    enable_unit "$OTHER" slurmctld
    mount --bind "$CTL/var/lib/slurm/slurmctld" "$OTHER/var/lib/slurm/slurmctld"
}

# hang_mount ROOT PATH [stuck|slow]: before the boot, a file system that dead-server serves
hang_mount() {
    mkdir -p "$1$2"
    {
        mount -i -t fuse -o fd=0,rootmode=40000,user_id=0,group_id=0 hung "$1$2"
        "$(dirname "${BASH_SOURCE[0]}")/dead-server" "${@:3}" <&0 3>&- &
    } <>/dev/fuse
    DEAD_SERVER=$!
    disown
}

# From here on the file system gives errors. Until then, its host can be neither halted nor removed.
end_hung_mount() {
    [[ -z ${DEAD_SERVER:-} ]] || kill -KILL "$DEAD_SERVER" # before its exec, bats' traps would catch SIGTERM
    DEAD_SERVER=
}

# silence HOST RULE...: drop what arrives there, as in `silence ctl udp dport 53`
silence() {
    lab on "$1" "nft add table inet lab; nft add chain inet lab in '{ type filter hook input priority 0; }'
        nft add rule inet lab in ${*:2} drop"
}
not_sanitized() { [[ -z ${LAB_CFLAGS:-} ]] || skip "not with a sanitized package: $*"; }
