# shellcheck shell=bash
# Real ansible-core against lab hosts. Each function that runs it leaves its words in $SAID.

PLAYS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
COLLECTION=$PLAYS/../../../ansible
SETTINGS=/etc/slurmd-wait-ready.conf.d/50-ansible.conf

# The tests use the collection as a site has it: built, and installed from the tarball.
ansible_prepare() {
    export LAB_LAYER=python LC_ALL=C.UTF-8 ANSIBLE_NOCOLOR=1
    export ANSIBLE_HOME=$BATS_FILE_TMPDIR/home ANSIBLE_COLLECTIONS_PATH=$BATS_FILE_TMPDIR/collections
    export ANSIBLE_SSH_EXECUTABLE=$PLAYS/lab-ssh ANSIBLE_SSH_TRANSFER_METHOD=piped ANSIBLE_PIPELINING=1
    export ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3 ANSIBLE_REMOTE_TMP=/root/.ansible
    lab layer "$SUITE" python python3 python3-apt
    ansible_run ansible-galaxy collection build --output-path "$BATS_FILE_TMPDIR" "$COLLECTION"
    ansible_run ansible-galaxy collection install "$BATS_FILE_TMPDIR"/slurmd_wait_ready-node-*.tar.gz
}

# Ansible refuses descriptors that do not block, so it gets fresh ones.
ansible_run() {
    local code=0
    SAID=$("$@" </dev/null 2>&1) || code=$?
    echo "$SAID"
    return $code
}

# play PLAYBOOK VARIABLES [OPTION...]: VARIABLES are the inside of a YAML mapping; @ stands for our prefix
play() {
    local variables=" $2"
    ansible_run ansible-playbook -i "${INVENTORY:-node,}" -e "{${variables// @/ slurmd_wait_ready_}}" "${@:3}" "$1"
}

role() { play "$PLAYS/role.yml" "$@"; }
role_fails() { if role "$@"; then fail "the play succeeded"; fi; }
ansible_says() { grep -Eq -- "$1" <<<"$SAID" || fail "Ansible did not say: $1"; }
ansible_never_says() { if grep -Eq -- "$1" <<<"$SAID"; then fail "Ansible said: $1"; fi; }
changed() { ansible_says "^node +: .* changed=$1 "; }

# A configless node without our package, whose slurmd waits for someone to start it
stock_cluster() {
    LAB_STOCK=1 cluster
    configless
    disable_unit "$NODE" slurmd
}

package_file() { echo "${LAB_DIR:-/var/tmp/slurmd-wait-ready-lab}/layers/$SUITE"/debs/slurmd-wait-ready_*.deb; }

# The node's only source of packages becomes a directory that holds ours.
apt_repository() {
    install -D -t "$NODE/srv/apt" "$(package_file)"
    (cd "$NODE/srv/apt" && dpkg-scanpackages . >Packages)
    rm -f "$NODE"/etc/apt/sources.list.d/*
    echo 'deb [trusted=yes] file:/srv/apt ./' >"$NODE/etc/apt/sources.list"
}

not_installed() { [[ ! -e $NODE/usr/bin/slurmd-wait-ready && ! -e $NODE$SETTINGS ]] || fail "it is installed"; }
watcher_waits() { unit_is failed && UNIT=slurmd-wait-ready-watch@slurmd unit_is active; }

# A node whose start has failed for want of /go, so that the watcher waits for it
waiting_node() {
    cluster
    configless
    mkdir -p "$NODE${SETTINGS%/*}"
    printf '%s\n' '[Wait]' TimeoutSec=1 Path=/go >"$NODE$SETTINGS"
    boot
    within 15 watcher_waits || fail "set-up: no watcher waits: $(state)"
}

stays_down() {
    lab on node touch /go
    sleep 2
    no_slurmd || fail "slurmd started"
    nothing_resident || fail "a helper stays resident"
}
