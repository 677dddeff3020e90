# shellcheck shell=bash
# Words for the packaging tests.

# Prints the root of a new, unbooted host that has the lab's package installed
packaged() { lab new packaged "$SUITE" 9; }

# A cluster whose hosts lack the package. The node has it as /root/old.deb, and again with a higher
# version as /root/new.deb.
stock_cluster() {
    local tree=$BATS_TEST_TMPDIR/tree root
    LAB_STOCK=1 cluster
    root=$(packaged)
    cp "$root"/debs/*.deb "$NODE/root/old.deb"
    dpkg-deb --raw-extract "$NODE/root/old.deb" "$tree"
    sed -i '/^Version:/s/$/+1/' "$tree/DEBIAN/control"
    dpkg-deb -Znone --build "$tree" "$NODE/root/new.deb" >/dev/null
}

is_gated() { unit ExecStartPre | grep -q 'slurmd-wait-ready gate'; }
is_stock() { ! lab on node systemctl show slurmd | grep -qE '^(Exec|DropInPaths|OnFailure).*slurmd-wait-ready'; }

# untouched_by COMMAND: slurmd is the same process, in the same state of its unit, after COMMAND on the node
untouched_by() {
    local before after
    before="$(slurmd_pids) $(unit MainPID) $(unit ActiveState) $(unit InvocationID)"
    [[ $before != ' '* ]] || fail "set-up: no slurmd runs"
    lab on node "$1"
    after="$(slurmd_pids) $(unit MainPID) $(unit ActiveState) $(unit InvocationID)"
    [[ $after == "$before" ]] || fail "'$1' made '$before' into '$after'"
}

restarts() {
    local old
    old=$(slurmd_pids)
    lab on node timeout 30 systemctl restart slurmd || fail "restart failed: $(state)"
    within 5 one_tracked_slurmd || fail "main PID $(unit MainPID), slurmd PIDs $(slurmd_pids | xargs)"
    [[ $(slurmd_pids) != "$old" ]] || fail "the old slurmd still runs"
}

# The names of the files on the node's disk that are ours, apart from marks and dpkg's own.
our_files() { find "$NODE"/{etc,usr,lib,opt} -name 'slurmd-wait-ready*' -printf '%f\n' | sort -u | xargs; }
