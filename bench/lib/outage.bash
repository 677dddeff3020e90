# shellcheck shell=bash
# Faults that clear, and how soon slurmd is active afterwards.
# A lane is a lab of its own that goes through a list of outages. Lanes mostly sleep, so they run together.

LANES=()

# moments COUNT FROM SPAN: one random time from each COUNTth of the span, in seconds
moments() {
    awk -v count="$1" -v from="$2" -v span="$3" -v seed="$SRANDOM" 'BEGIN {
        srand(seed % 2^31)
        for (i = 0; i < count; i++) printf "%.3f\n", from + span * (i + rand()) / count
    }'
}

# lanes SERIES SIDE FAULT LANES NODES DURATION...: deals the durations out to so many lanes of so many nodes.
# SIDE is ours, stock, or an ExecStartPre= for the stock unit. FAULT is key or controller.
lanes() {
    local series=$1 side=$2 fault=$3 count=$4 size=$5 durations=("${@:6}") lane i nodes share
    local -x LAB_STOCK=1
    [[ $side != ours ]] || LAB_STOCK=''

    for ((lane = 0; lane < count; lane++)); do
        new_lab
        nodes=(node)
        for ((i = 1; ; i++)); do
            configless
            [[ $side == ours || $side == stock ]] || override "$NODE" slurmd '[Service]' "ExecStartPre=$side"
            ((i < size)) || break
            nodes+=("node$i")
            add_node "node$i" $((10 + i))
        done
        power_on "${nodes[@]}"
        share=''
        for ((i = lane; i < ${#durations[@]}; i += count)); do share+=" ${durations[i]}"; done
        LANES+=("$series $LAB_ID $fault $(IFS=,; echo "${nodes[*]}")$share")
    done
}

# The hosts share one monotonic clock.
became_active() { HOST=$1 UNIT=$2 unit ActiveEnterTimestampMonotonic; }

# recovery NODE HOST UNIT: milliseconds from UNIT's becoming active on HOST to slurmd's on NODE, or "never"
recovery() {
    local waited
    for ((waited = 0; waited < 25; waited++)); do
        sleep 1 # in which we keep off the processors
        if HOST=$1 unit_is active; then
            echo "$(($(became_active "$1" slurmd) - $(became_active "$2" "$3")))e-3"
            return
        fi
    done
    echo never
}

# outage key|controller SECONDS NODE...: prints a recovery time for each node
outage() {
    local fault=$1 duration=$2 name key=/etc/munge/munge.key
    shift 2
    [[ $fault == key ]] || lab on ctl systemctl stop slurmctld
    for name; do
        lab on "$name" systemctl stop slurmd
        [[ $fault != key ]] ||
            lab on "$name" "cp $key /root/key; head -c 128 /dev/urandom >$key; systemctl restart munge"
        lab on "$name" systemctl start --no-block slurmd
    done
    sleep "$duration"
    for name; do
        if HOST=$name unit_is active; then fail "slurmd is active in spite of the fault"; fi
    done

    [[ $fault == key ]] || lab on ctl systemctl start slurmctld
    for name; do
        if [[ $fault == key ]]; then
            lab on "$name" "cat /root/key >$key; systemctl restart munge"
            recovery "$name" "$name" munge
        else
            recovery "$name" ctl slurmctld
        fi
    done
}

lane_run() {
    local LAB_ID=$2 nodes duration
    IFS=, read -ra nodes <<<"$4"
    for duration in "${@:5}"; do outage "$3" "$duration" "${nodes[@]}"; done >>"$SCRATCH/$1"
}

lanes_run() {
    local lane words jobs=()
    for lane in "${LANES[@]}"; do
        read -ra words <<<"$lane"
        lane_run "${words[@]}" &
        jobs+=($!)
    done
    wait_for "${jobs[@]}"
}

# outcome mean|largest SERIES: "never" if any node did not recover
outcome() { grep -m1 never "$SCRATCH/$2" || "$1" <"$SCRATCH/$2"; }
