# shellcheck shell=bash
# Whether the real watcher grows over 100,000 rounds.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/watcher.bash
source "$BENCH/lib/watcher.bash"

ROUNDS=${ROUNDS:-100000}
WARM_UP=1000

footprint() {
    local pid
    pid=$(watcher_pid)
    echo "$pid $(watcher_memory Rss) $(watcher_memory Anonymous)" \
        "$(lab on node "ls /proc/$pid/fd | wc -l")" "$(lab on node "cat /proc/$pid/fdinfo/* | grep -c ^inotify")"
}

# Between rounds, when no worker's descriptor is open
footprint_after() {
    lab on node /usr/local/bin/drive-rounds "$1"
    sleep 1
    footprint
}

held_node key
cc -shared -fPIC -o "$NODE/usr/local/lib/unpaced.so" "$BENCH/unpaced.c"
override "$NODE" $WATCHER '[Service]' Environment=LD_PRELOAD=/usr/local/lib/unpaced.so
watcher_start key

read -ra before < <(footprint_after $WARM_UP)
cpu=$(watcher_cpu)
read -ra after < <(footprint_after "$ROUNDS")
[[ ${before[0]} == "${after[0]}" ]] || fail "the watcher was restarted"

heading Measure "After $(figure $WARM_UP) rounds" "After $(figure "$ROUNDS") more" Ratio Goal Met
row 'Resident memory' kB "${before[1]}" "${after[1]}" ours '<' 4000
row 'Of that, heap and stack' kB "${before[2]}" "${after[2]}" ratio '<=' 1
row 'Open descriptors' '' "${before[3]}" "${after[3]}" ratio '<=' 1
row 'inotify watches' '' "${before[4]}" "${after[4]}" ratio '<=' 1
row 'CPU time of a round' ms '' "$(calc "($(watcher_cpu) - $cpu) / 1000 / $ROUNDS")"
