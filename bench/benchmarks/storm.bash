# shellcheck shell=bash
# A boot storm: many real gates at once against one real slurmctld.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/traffic.bash
source "$BENCH/lib/traffic.bash"

GATES=${GATES:-1000}
WINDOW=30

# Each held gate has an inotify instance, and all of them count against this machine's root.
instances=$(sysctl -n fs.inotify.max_user_instances)
trap 'finish; sysctl -qw fs.inotify.max_user_instances="$instances"' EXIT
sysctl -qw fs.inotify.max_user_instances=$((instances + GATES))

all_in() { (($(lab on node "wc -l </run/storm/$1") == GATES)); }
release() { lab on node "sleep infinity 3>/run/storm/$1 </dev/null >/dev/null 2>&1 &"; }
passed() { lab on node cat "/run/storm/$1.ends" | awk '$1 == 0 { n++ } END { print n + 0 }'; }

await_all() {
    local deadline=$((SECONDS + 120))
    until all_in "$1"; do
        ((SECONDS < deadline)) || fail "not all gates are in $1: $(lab on node journalctl -n 5 -t slurmd-wait-ready)"
        sleep 0.5
    done
}

# last_passed WAVE SINCE: in seconds
last_passed() { calc "$(lab on node cat "/run/storm/$1.ends" | cut -d' ' -f2 | largest) - $2"; }

# with_sinfo NAME COMMAND...: times sinfo on the controller meanwhile
with_sinfo() {
    lab on ctl /usr/local/bin/time-sinfo >"$SCRATCH/$1.sinfo" &
    local timer=$!
    "${@:2}"
    lab on ctl touch /run/enough
    wait $timer
}

# observe NAME COMMAND...
observe() { count_during "$1" with_sinfo "$@"; }

# load_rows NAME LABEL [GOAL FOR CONNECTIONS...]
load_rows() {
    row "$2: connections per node" '' '' "$(counted "$1" ".connections / $GATES")" "${@:3}"
    row "$2: accepted requests per node" '' '' "$(counted "$1" ".requests / $GATES")"
    row "$2: traffic per node" kB '' "$(counted "$1" ".bytes / 1000 / $GATES")"
    row "$2: lines logged in all" '' '' "$(counted "$1" .lines)"
    row "$2: sinfo, median" ms "$(median <"$SCRATCH/idle.sinfo")" "$(median <"$SCRATCH/$1.sinfo")"
    row "$2: sinfo, slowest" ms "$(largest <"$SCRATCH/idle.sinfo")" "$(largest <"$SCRATCH/$1.sinfo")"
}

# passing_rows WAVE LABEL SINCE
passing_rows() {
    row "$2: gates that pass" '' '' "$(passed "$1")" ours == "$GATES"
    row "$2: until the last has passed" s '' "$(last_passed "$1" "$3")"
    row "$2: config fetches per node" '' '' "$(counted "$1" ".fetches / $GATES")" ours == 1
}

# busiest FROM TO: the most connections in any 100 ms between these times, as a percentage of the nodes
busiest() {
    awk -v from="$1" -v to="$2" -v gates="$GATES" '$1 >= from && $1 < to {
        times[n++] = $1
        while ($1 - times[first + 0] >= 0.1) first++
        if (n - first > most) most = n - first
    } END { if (n) print 100 * most / gates }' "$CTL/root/arrivals"
}

healthy_pass() { release healthy && await_all healthy.ends; }

healthy() {
    local began=$EPOCHREALTIME
    observe healthy healthy_pass
    passing_rows healthy Healthy "$began"
    row 'Healthy: errors logged' '' '' "$(counted healthy .errors)" ours == 0
    row 'Healthy: CPU time of slurmctld and munged per node' ms '' "$(counted healthy ".cpu / $GATES")"
    load_rows healthy Healthy
}

controller_return() {
    returned=$EPOCHREALTIME
    lab on ctl systemctl start slurmctld
    with_sinfo down await_all down.ends
}

controller_down() {
    local returned
    lab on ctl systemctl stop slurmctld
    lab on ctl "systemd-run --quiet --unit=arrivals --property=StandardOutput=file:/root/arrivals \
        tcpdump -i eth0 -ntt -s 80 -B 32768 --immediate-mode 'tcp dst port 6817 and tcp[tcpflags] == tcp-syn'"
    release down
    sleep 15
    count_during refused sleep 5
    row 'Controller down: gates that pass' '' '' "$(passed down)" ours == 0
    row 'Controller down: refused connections per node and second' '' '' \
        "$(counted refused ".connections / .seconds / $GATES")" ours '<=' 2.5

    count_during down controller_return
    lab on ctl systemctl stop arrivals
    row 'Controller down: connections in the busiest 100 ms, of nodes' % '' \
        "$(busiest "$(calc "$returned - 5")" "$returned")" ours '<=' 33
    passing_rows down 'Controller back' "$returned"
    row 'Controller back: connections in the busiest 100 ms, of nodes' % '' \
        "$(busiest "$returned" "$EPOCHREALTIME")" ours '<=' 33
    load_rows down 'Controller back'
}

key_offer() { release key && sleep 8; }

key_fix() {
    copy_key "$CTL" "$NODE"
    lab on node systemctl restart munge
    await_all key.ends
}

wrong_key() {
    local fixed
    new_key "$NODE"
    lab on node systemctl restart munge
    observe first key_offer
    observe rejected sleep $WINDOW
    row 'Wrong key: gates that pass' '' '' "$(passed key)" ours == 0
    load_rows first 'Wrong key, first 8 s'
    load_rows rejected "Wrong key, next $WINDOW s" ours '<=' $((WINDOW / 10))

    fixed=$EPOCHREALTIME
    observe key key_fix
    passing_rows key 'Key fixed' "$fixed"
}

new_lab
configless
settings TimeoutSec=10min
slurm_conf "NodeName=n[1-$GATES] CPUs=1 State=FUTURE" # the controller neither resolves nor pings these
power_on node
gate_is_thorough
lab on node "INVOCATION_ID=bench $GATE && /usr/local/bin/storm-nodes $GATES healthy down key"
await_all ready
with_sinfo idle sleep 1

heading "$(figure "$GATES") gates" 'Idle controller' Ours Ratio Goal Met
healthy
controller_down
wrong_key
row 'Warnings of all gates, such as a check that ran out of time' '' '' \
    "$(lab on node journalctl --quiet --output=cat WAIT_READY_STATE=warn | wc -l)" ours == 0

heading 'On paper' {10,100}',000 nodes'
cells 'CPU time that all gates of a healthy boot cost the controller' \
    "$(figure "$(counted healthy ".cpu / $GATES * 10")" s)" "$(figure "$(counted healthy ".cpu / $GATES * 100")" s)"
