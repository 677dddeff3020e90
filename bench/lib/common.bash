# shellcheck shell=bash
# Loaded by every benchmark. Each has labs of its own, and a scratch directory at $SCRATCH.

set -euo pipefail
shopt -s inherit_errexit

BENCH=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/lab/cluster.bash
source "$BENCH/../tests/lab/cluster.bash"
# shellcheck source=bench/lib/table.bash
source "$BENCH/lib/table.bash"

SCRATCH=$(mktemp -d)
export LAB_LAYER=bench LAB_ID
LABS=()

# shellcheck disable=SC2034
GATE='slurmd-wait-ready gate --unit=slurmd.service'
# shellcheck disable=SC2034
SHELL_GATE="sh -c 'munge -n | unmunge && scontrol ping && ! pgrep -x slurmd'"

labs_clean() {
    for LAB_ID in "${LABS[@]}"; do lab clean; done
    LABS=()
}

finish() {
    trap '' INT TERM
    jobs -p | xargs -r kill 2>/dev/null || true
    labs_clean
    rm -rf "$SCRATCH"
}
trap finish EXIT

# Like `wait`, but fails if any job did.
wait_for() {
    local pid
    for pid; do wait "$pid"; done
}

## Hosts

# new_lab: a further cluster, powered off, whose slurmd does not start at boot. LAB_ID then names it.
new_lab() {
    LAB_ID=b$$-${#LABS[@]}
    LABS+=("$LAB_ID")
    cluster
    disable_unit "$NODE" slurmd
    equip "$CTL"
    equip "$NODE"
}

# add_node NAME N: one more node like `node`. Its disk is then $NODE.
add_node() {
    NODE=$(host "$1" "$SUITE" "$2")
    copy_key "$CTL" "$NODE"
    equip "$NODE"
    echo "192.0.2.$2 $1" >>"$CTL/etc/hosts"
    slurm_conf "NodeName=$1 CPUs=1"
}

# Benchmarks start units far more often than systemd's start limit allows.
equip() {
    mkdir -p "$1/etc/systemd/system.conf.d"
    printf '%s\n' '[Manager]' DefaultStartLimitIntervalSec=0 >"$1/etc/systemd/system.conf.d/bench.conf"
    cp "$BENCH"/guest/* "$1/usr/local/bin/"
}

# power_on NODE...: the controller and these nodes, until their boot is over
power_on() {
    local name
    for name in ctl "$@"; do lab boot "$name"; done
    for name in ctl "$@"; do
        within 30 lab on "$name" systemctl is-active multi-user.target || fail "$name did not finish booting"
    done
    within "${CONTROLLER_STARTS_IN:-30}" lab on ctl scontrol ping || fail "the controller did not start"
}

# A gate that skips its checks would be fast too.
gate_is_thorough() {
    local report
    report=$(lab on node slurmd-wait-ready wait --timeout=0 --json) || true
    jq -e '([.checks[] | select(.state == "ok").check] | contains(["controller", "name", "duplicates"]))
        and all(.checks[]; .cause == null)' <<<"$report" >/dev/null || fail "the node is not healthy: $report"
}

# node_lines COUNT per-node|compact: the part of slurm.conf that defines all nodes but `node`
node_lines() {
    local hardware='CPUs=64 RealMemory=256000' step=1
    [[ $2 == per-node ]] || step=1000
    awk -v count=$(($1 - 1)) -v step=$step -v hardware="$hardware" 'BEGIN {
        for (i = 1; i <= count; i += step) {
            last = i + step - 1 > count ? count : i + step - 1
            print "NodeName=c" (step == 1 ? sprintf("%06d", i) : sprintf("[%06d-%06d]", i, last)), hardware
        }
    }'
}

## Timing

# race ROUNDS RUNS {HOST PREPARE COMMAND}...
# Each round runs every command RUNS times, in turn. MEDIANS then holds their times in milliseconds.
race() {
    local rounds=$1 runs=$2 entries=("${@:3}") i
    rm -f "$SCRATCH"/times-*
    while ((rounds--)); do
        for ((i = 0; i < ${#entries[@]}; i += 3)); do
            lab on "${entries[i]}" "INVOCATION_ID=bench hyperfine --shell=none --style=none --runs=$runs \
                --warmup=$((runs > 1)) ${entries[i + 1]:+--prepare=${entries[i + 1]@Q}} \
                --export-json=/run/times ${entries[i + 2]@Q} 2>/run/errors && cat /run/times ||
                { cat /run/errors >&2; false; }" >>"$SCRATCH/times-$i" || fail "failed: ${entries[i + 2]}"
        done
    done
    MEDIANS=()
    for ((i = 0; i < ${#entries[@]}; i += 3)); do
        MEDIANS+=("$(jq '.results[].times[] * 1000' "$SCRATCH/times-$i" | median)")
    done
}
