# shellcheck shell=bash
# What one real node asks of the controller, with and without us, and what a cluster of them would.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/traffic.bash
source "$BENCH/lib/traffic.bash"

WINDOW=60

start_settled() {
    lab on node systemctl start slurmd
    within 10 lab on ctl "sinfo -h -o %T | grep -x idle" || fail "the node did not register"
    sleep 2
}

# measure NAME healthy|key|controller
measure() {
    if [[ $2 == healthy ]]; then
        count_during "$1" start_settled
        return
    fi
    [[ $2 == key ]] || lab on ctl systemctl stop slurmctld
    lab on node systemctl start --no-block slurmd
    sleep 5
    count_during "$1" sleep $WINDOW
}

runs=({stock,ours}' '{healthy,key,controller})
for run in "${runs[@]}"; do
    LAB_STOCK=$([[ $run == ours* ]] || echo 1) new_lab
    configless
    [[ $run != *key ]] || new_key "$NODE"
    power_on node
done
jobs=()
for i in "${!runs[@]}"; do
    LAB_ID=${LABS[i]} measure "${runs[i]/ /-}" "${runs[i]#* }" &
    jobs+=($!)
done
wait_for "${jobs[@]}"

# compare LABEL UNIT SITUATION EXPRESSION [GOAL...]
compare() { row "$1" "$2" "$(counted "stock-$3" "$4")" "$(counted "ours-$3" "$4")" "${@:5}"; }

heading
compare 'Healthy start: connections' '' healthy .connections
compare 'Healthy start: config fetches' '' healthy .fetches ours '<=' "$(counted stock-healthy '.fetches + 1')"
compare 'Healthy start: other requests' '' healthy '.requests - .fetches' \
    ours '<=' "$(counted stock-healthy '.requests - .fetches + 3')"
compare 'Healthy start: traffic' kB healthy '.bytes / 1000'
compare 'Healthy start: errors logged' '' healthy .errors ours == 0
compare 'Wrong key, a minute: connections' '' key .connections ours '<=' $((WINDOW / 10))
compare 'Wrong key, a minute: lines logged' '' key .lines
compare 'Controller down, a minute: refused connections' '' controller .connections ours '<=' $((WINDOW * 5 / 2))

# project LABEL UNIT SITUATION EXPRESSION: the expression is for one node, and may use $size
project() {
    local nodes side size line=("$1")
    for nodes in 10000 100000; do
        size=$(node_lines $nodes "${STYLE:-compact}" | wc -c)
        for side in stock ours; do
            line+=("$(figure "$(counted "$side-$3" "$size as \$size | $nodes * ($4)")" "$2")")
        done
    done
    cells "${line[@]}"
}

heading 'On paper' {10,100}',000 nodes, '{stock,ours}
project 'All boot: connections' '' healthy .connections
project 'All boot: config fetches' '' healthy .fetches
# shellcheck disable=SC2016
traffic='(.bytes + .fetches * $size) / 1e9'
project 'All boot: traffic, compact lists' GB healthy "$traffic"
STYLE=per-node project 'All boot: traffic, a line per node' GB healthy "$traffic"
project 'Wrong key: connections a second' '' key ".connections / $WINDOW"
project 'Wrong key: lines logged a second' '' key ".lines / $WINDOW"
project 'Controller down: refused connections a second' '' controller ".connections / $WINDOW"
project 'Controller down: traffic' Mbit/s controller ".bytes * 8 / 1e6 / $WINDOW"
