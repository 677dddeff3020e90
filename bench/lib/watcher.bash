# shellcheck shell=bash
# A node that is held for good, and what its watcher uses.

WATCHER=slurmd-wait-ready-watch@slurmd

# held_node key|controller: a new lab, powered off, in which this fault will hold slurmd
held_node() {
    new_lab
    configless
    settings TimeoutSec=1
    [[ $1 == controller ]] || new_key "$NODE"
}

# watcher_start key|controller
watcher_start() {
    power_on node
    [[ $1 == key ]] || lab on ctl systemctl stop slurmctld
    lab on node systemctl start --no-block slurmd
    UNIT=$WATCHER within 30 status_names 'munge-key-mismatch|controller-unreachable' ||
        fail "the watcher is not waiting: $(UNIT=$WATCHER state)"
}

watcher_pid() { UNIT=$WATCHER unit MainPID; }
watcher_cgroup() { printf %q "/sys/fs/cgroup$(UNIT=$WATCHER unit ControlGroup)"; }

# Of every process that has run in the unit, in microseconds
watcher_cpu() { lab on node cat "$(watcher_cgroup)/cpu.stat" | awk '$1 == "usage_usec" { print $2 }'; }

# watcher_memory Rss|Anonymous: of the main process, in kB
watcher_memory() { lab on node cat "/proc/$(watcher_pid)/smaps_rollup" | awk -v key="$1:" '$1 == key { print $2 }'; }

# Of all its processes, in kB. A worker may end before it is read.
watcher_pss() {
    lab on node "for pid in \$(<$(watcher_cgroup)/cgroup.procs); do cat /proc/\$pid/smaps_rollup || true; done" \
        2>/dev/null | awk '$1 == "Pss:" { sum += $2 } END { print sum }'
}
