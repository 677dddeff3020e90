# shellcheck shell=bash
# The words of trust.bats: an impostor, the replies that it gives, and what it was sent.

# shellcheck disable=SC2034
AS_USER='setpriv --reuid=1000 --regid=1000 --clear-groups'

# The node is up, with munged running and slurmd not started.
boot_idle() {
    local root
    disable_unit "$NODE" slurmd
    for root in "$CTL" "$NODE"; do
        install "$BATS_TEST_DIRNAME/impostor" "$root/usr/bin/"
    done
    boot
    lab on node systemctl start munge
    chmod 777 "$NODE/srv"
}

# impostor HOST PORT [PREFIX]
impostor() { lab on "$1" "${3:-} /usr/bin/impostor $2 </dev/null &>/dev/null" 3>&-; }

# The node takes its configuration from an impostor, beside the real controller.
boot_with_impostor() {
    only_on trixie # whose protocol the replies below speak
    options --conf-server=ctl:7000
    boot_idle
    impostor ctl 7000
}

## Replies, in hexadecimal until they are handed over

hex() { od -An -v -tx1 | tr -d ' \n'; }
string() { printf '%08x%s00' $((${#1} + 1)) "$(printf %s "$1" | hex)"; }
reply_raw() { printf %s "$@" | tr a-f A-F | basenc --base16 -d >"$CTL/srv/reply"; }

# reply TYPE BODY
reply() { reply_raw "$(printf '%08x2a000040%04x%08x%012x' $((${#2} / 2 + 16)) "$1" $((${#2} / 2)) 0)" "$2"; }
reply_code() { reply 8001 "$(printf %08x "$1")"; }

# reply_files NAME TEXT...: a configuration, each file marked as executable
reply_files() {
    local body
    body=$(printf %08x $(($# / 2)))
    while (($#)); do
        body+=0101$(string "$1")$(string "$2")
        shift 2
    done
    reply 2016 "$body"
}

## Requests

request_type() { od -An -j8 -N2 -tu2 --endian=big "$1" | tr -d ' '; }
request_release() { od -An -j4 -N1 -tu1 "$1" | tr -d ' '; }
request_ttl() { grep -ao 'MUNGE:[^:]*:' "$1" | lab on ctl unmunge -k TTL -o /dev/null | grep -o '[0-9]\+'; }

# Passes standard input to the real controller, and prints the type of its reply.
forward() {
    lab on ctl 'exec 3<>/dev/tcp/127.0.0.1/6817; cat >&3; timeout 10 head -c 10 <&3' | request_type /dev/stdin
}

## Looking

check() { lab on node "timeout 20 slurmd-wait-ready check $*" 2>&1 || true; }
contains() { grep -qE -- "$1" <<<"$2" || fail "expected /$1/ in: $2"; }
lacks() { if LC_ALL=C grep -aP -- "$1" <<<"$2"; then fail "found /$1/"; fi; }
absent() { if lab on node "test -e $1"; then fail "$1 exists"; fi; }
start_fails() { if lab on node systemctl start slurmd; then fail "the start was not held"; fi; }

# All that we have told anyone: the status, the journal, the terminal and JSON.
everything_said() {
    unit StatusText
    lab on node journalctl --all -o export -t slurmd-wait-ready
    check
    check --json | jq -r '.. | strings'
}

# expect_harmless MARK: MARK was shown, and no control character with it
expect_harmless() {
    local said
    contains "$1" "$(unit StatusText)"
    within 5 lab on node "journalctl --all -t slurmd-wait-ready | grep -E '$1'" || fail "not in the journal"
    contains "$1" "$(check)"
    said=$(everything_said)
    lacks '[\x01-\x09\x0b-\x1f\x7f]|\xc2[\x80-\x9f]|^MAINPID=' "$said"
}

peer_status_save() {
    # shellcheck disable=SC2016
    lab on node 'cat /proc/$(ss -Htnp dport = 7000 | grep -oPm1 "pid=\K\d+")/status >/root/peer && grep NoNewPrivs:.1 /root/peer'
}

# The process on the node that has sent the impostor a request. It gives up after 2 s, and another follows.
expect_unprivileged_peer() {
    local status
    within 10 test -s "$CTL/srv/request-001" || fail "the impostor was not asked" || return
    within 15 peer_status_save || fail "no worker has given up its privileges" || return
    status=$(<"$NODE/root/peer")
    contains '^Uid:(\s65534){4}$' "$status"
    contains '^Gid:(\s65534){4}$' "$status"
    contains '^Groups:\s*$' "$status"
    contains '^CapPrm:\s0+$' "$status"
}

# program NAME: standard input becomes /usr/local/bin/NAME on the node
program() { { echo '#!/bin/sh' && cat; } | install /dev/stdin "$NODE/usr/local/bin/$1"; }
