# shellcheck shell=bash
# What the watcher uses while it waits for a key, and for a controller that is down.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/watcher.bash
source "$BENCH/lib/watcher.bash"

WINDOW=60

# measure key|controller LABEL
measure() {
    local cpu began
    cpu=$(watcher_cpu) began=$(now_ms)
    for _ in $(seq $((WINDOW / 5))); do
        sleep 5
        watcher_memory Rss >>"$SCRATCH/rss-$1"
        watcher_pss >>"$SCRATCH/pss-$1"
    done
    row "$2: share of a core" % '' "$(calc "($(watcher_cpu) - $cpu) / 10 / ($(now_ms) - $began)")" ours '<' 0.1
    row "$2: RSS of the main process" kB '' "$(largest <"$SCRATCH/rss-$1")" ours '<' 4000
    row "$2: PSS of all its processes" kB '' "$(largest <"$SCRATCH/pss-$1")" ours '<' 4000
}

for fault in key controller; do
    held_node $fault
    watcher_start $fault
done
sleep 1

LAB_ID=${LABS[0]} measure key 'Wrong key' >"$SCRATCH/key" &
key_job=$!
LAB_ID=${LABS[1]} measure controller 'Controller down' >"$SCRATCH/controller"
wait $key_job
heading
cat "$SCRATCH"/{key,controller}
