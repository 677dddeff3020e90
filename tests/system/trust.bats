#!/usr/bin/env bats
# Each rule of docs/trust.md.

load common
load trust

## Credentials

@test "a credential serves only its own request" {
    only_on bookworm trixie forky
    cluster
    local_config
    echo SlurmctldPort=7000 >>"$NODE/etc/slurm/slurm.conf"
    boot_idle
    : >"$CTL/srv/reply"
    impostor ctl 7000
    check
    local first=$CTL/srv/request-001 second=$CTL/srv/request-002
    [[ $(request_type "$first") == 2040 && $(request_type "$second") == 2040 ]]
    [[ $(forward <"$first") == 2008 ]] || fail "set-up: the controller refuses the request as it is"
    [[ $({ head -c -1 "$second" && printf '\0'; } | forward) != 2008 ]] || fail "an altered request was served"
}

@test "only the harmless query lives long, and no reply lowers the protocol version" {
    cluster
    boot_with_impostor
    reply_code 1007
    diagnosed fail munge-key-mismatch
    reply_raw 0000001e 2400 00000000 1f41 00000004 000000000000 00000065 00000000 000003f0 # as Slurm 20.11
    diagnosed fail version-mismatch

    local request seen
    seen=$(for request in "$CTL"/srv/request-*; do
        echo "$(request_type "$request"):$(request_release "$request"):$(request_ttl "$request")"
    done | sort -u | xargs)
    [[ $seen == '2015:42:300 2040:42:3600' ]] || fail "type:release:ttl $seen"
}

@test "a user on slurmd's port gets no credential" {
    cluster
    local_config
    echo SlurmdPort=7000 >>"$NODE/etc/slurm/slurm.conf" # where the controller does not call
    settings Warn=port-in-use
    boot_idle
    impostor node 7000 "NAME=slurmd $AS_USER"
    diagnosed 'fail|warn' port-in-use
    lab on node 'systemctl start slurmd; slurmd-wait-ready wait --registered --timeout=1' || true
    absent /srv/request-001

    lab on node 'echo hello >/dev/tcp/127.0.0.1/7000'
    within 5 grep hello "$NODE/srv/request-001" || fail "set-up: the impostor keeps no requests"
}

## Replies

@test "replies are read without privileges" {
    cluster
    boot_with_impostor
    lab on node systemctl start --no-block slurmd
    expect_unprivileged_peer
}

@test "absurd sizes and counts are refused in little memory" {
    not_sanitized it caps the address space
    cluster
    boot_with_impostor
    bounded() { lab on node 'ulimit -v 60000; timeout 20 slurmd-wait-ready check' || true; }

    reply_raw 3fffffff 2a00
    truncate -s 1G "$CTL/srv/reply"
    contains 'cannot be read: it is over 80 MiB' "$(bounded)"
    reply_raw ffffffff 2a00
    contains not-slurm "$(bounded)"
    reply 2016 ffffffff # files
    contains 'The answer of ctl:7000 cannot be read' "$(bounded)"
    reply 2016 000000010100ffffffff # the length of a name
    contains 'The answer of ctl:7000 cannot be read' "$(bounded)"
    reply_files slurm.conf 'Include slurm.conf'
    contains 'nested more than 16 deep' "$(bounded)"
}

@test "fetched files are not written or run, and include nothing from the disk" {
    cluster
    boot_with_impostor
    reply_files \
        slurm.conf "$(cat "$CTL/etc/slurm/slurm.conf")
Include /etc/slurm/private.conf
Include ../../etc/slurm/private.conf
HealthCheckProgram=/srv/planted
Include extra.conf" \
        extra.conf 'Include private.conf' \
        ../../../srv/planted $'#!/bin/sh\ntouch /srv/ran'
    echo ClusterName=private >"$NODE/etc/slurm/private.conf"
    check # once, so that it has all that it would remember

    local output
    output=$(traced %file --chdir=/etc/slurm slurmd-wait-ready check) || true
    contains 'extra.conf:1: cannot include private.conf' "$output"
    contains '/etc/default/slurmd' "$(trace)"
    lacks 'private|planted|extra\.conf|O_CREAT|O_WRONLY' "$(trace)"
}

## Text

@test "a reason from the controller cannot change the main PID" {
    cluster
    local_config
    boot
    serves
    local decoy
    decoy=$(lab on node 'systemd-run -q -u decoy sleep 100; systemctl show decoy -P MainPID')
    printf 'mark\nMAINPID=%s\n\e]0;title\a\xc2\x9b2J\r' "$decoy" >"$CTL/srv/reason"
    # shellcheck disable=SC2016
    lab on ctl 'scontrol update NodeName=node State=DRAIN Reason="$(cat /srv/reason)"'
    lab on node systemctl restart slurmd
    expect_harmless "mark MAINPID=$decoy"
    one_tracked_slurmd
}

@test "the name of a user's process is shown harmlessly" {
    cluster
    local_config
    boot_idle
    impostor node 6818 "NAME=\$'a\nMAINPID=1\n\e[H' $AS_USER"
    lab on node systemctl start --no-block slurmd
    held port-in-use
    expect_harmless 'a MAINPID=1'
}

@test "a fetched line is shown harmlessly, and no key or credential at all" {
    cluster
    head -c 64 /dev/zero | tr '\0' K >"$NODE/etc/munge/munge.key"
    settings Hold=config-invalid TimeoutSec=1
    boot_with_impostor
    reply_files slurm.conf $'Include mark\e[2J\a\x7f'
    start_fails
    expect_harmless 'mark.\[2J'

    reply_code 1007
    start_fails
    status_names munge-key-mismatch
    lacks 'KKKK|S0tLS0tL|4b4b4b4b|MUNGE:' "$(everything_said)"
}

## Processes

@test "users' processes named slurmd hold nothing and are left alone" {
    cluster
    local_config
    cp "$NODE/bin/sleep" "$NODE/srv/slurmd"
    boot_idle
    impostor ctl 7000 # keeps the real one waiting
    lab on node "$AS_USER setsid -f /srv/slurmd 100 &>/dev/null
        $AS_USER setsid -f /usr/sbin/slurmd -D --conf-server=ctl:7000 &>/dev/null" 3>&-
    within 10 test -s "$CTL/srv/request-001" || fail "set-up: the user's slurmd does not run"
    local theirs
    theirs=$(slurmd_pids | xargs)
    [[ $theirs == *' '* ]] || fail "set-up: only $theirs runs"

    lab on node systemctl start slurmd || fail "the start was held: $(state)"
    verified
    [[ " $theirs " != *" $(unit MainPID) "* ]] || fail "a user's process was adopted"
    [[ $(lab on node pgrep -x -u 1000 slurmd | xargs) == "$theirs" ]] || fail "a user's process was ended"
}

# Without cgroups a job runs in slurmd's unit, where a leftover slurmd would be.
@test "a job named slurmd is not taken for a leftover" {
    cluster
    local_config
    cp "$NODE/bin/sleep" "$NODE/srv/slurmd"
    boot
    serves
    lab on ctl "sbatch -D /tmp --wrap '/srv/slurmd 101 & $AS_USER setsid -f /srv/slurmd 102; wait'"
    within 10 lab on node 'pgrep -cf ^/srv/slurmd | grep -x 2' || fail "set-up: the job did not start"
    lab on node systemctl restart slurmd || fail "the restart was held: $(state)"
    [[ $(lab on node pgrep -cf ^/srv/slurmd) == 2 ]] || fail "a process of the job was ended"
    [[ $(lab on node readlink "/proc/$(unit MainPID)/exe") == /usr/sbin/slurmd* ]]
}

@test "a user's slurmstepd does not open the site's gates" {
    cluster
    local_config
    settings Path=/never-there
    cp "$NODE/bin/sleep" "$NODE/srv/slurmstepd"
    boot_idle
    lab on node "$AS_USER setsid -f /srv/slurmstepd 100 &>/dev/null" 3>&-
    within 5 lab on node pgrep -x slurmstepd
    lab on node systemctl start --no-block slurmd
    held path-missing
}

@test "a leftover is signalled through a descriptor, not by its number" {
    outliving_slurmd
    local old
    old=$(unit MainPID)
    lab on node systemctl stop slurmd
    traced kill,pidfd_open,pidfd_send_signal,openat INVOCATION_ID=1 slurmd-wait-ready gate --unit=slurmd.service
    within 5 no_slurmd || fail "the leftover was not ended"
    lacks "kill\($old," "$(trace)"
    contains "pidfd_open\($old,.*/proc/$old/stat.*pidfd_send_signal" \
        "$(trace | grep -B3 -m1 pidfd_send_signal | tr '\n' ' ')"
}

## Option files and slurm.conf

@test "an option file is not run by a shell" {
    cluster
    local_config
    cat >"$NODE/etc/default/slurmd" <<'FILE'
touch /srv/ran
. /srv/ran
OTHER=`touch /srv/ran`; touch /srv/ran
SLURMD_OPTIONS="-L $(touch /srv/ran)"
FILE
    boot_idle
    contains 'slurmd --systemd -L \$\(touch|slurmd -D( -s)? -L \$\(touch' "$(check --json)"
    lab on node slurmd-wait-ready wait --timeout=1 || true
    absent /srv/ran
}

@test "an option file that is a pipe, a device or huge is not read" {
    not_sanitized it caps the address space
    cluster
    local_config
    boot_idle
    local make file=/etc/default/slurmd output
    for make in mkfifo 'ln -s /dev/zero' 'truncate -s 20G'; do
        lab on node "rm $file; $make $file"
        output=$(traced open,openat prlimit --as=60000000 slurmd-wait-ready check) || true
        contains "Cannot read $file" "$output"
        contains /slurmd.service "$(trace)"
        lacks "$file" "$(trace)"
    done
}

@test "an option file's variables reach nothing that runs as root" {
    cluster
    local_config
    program gate <<<'env >/srv/environment'
    settings Command=/usr/local/bin/gate
    printf '%s\n' LD_PRELOAD=/srv/planted.so LD_AUDIT=/srv/planted.so BASH_ENV=/srv/planted \
        LOCPATH=/srv/planted PATH=/srv/planted LD_LIBRARY_PATH=/srv/libraries >"$NODE/etc/default/slurmd"
    boot_idle
    lab on node rm -rf /run/slurmd-wait-ready
    traced %file,setresuid slurmd-wait-ready check || true
    test -s "$NODE/srv/environment"
    lacks 'planted|libraries' "$(<"$NODE/srv/environment")"
    lacks planted "$(trace)"

    # slurmd may need its library path to tell its version, and is then asked as nobody.
    contains /srv/libraries "$(trace)"
    lacks . "$(trace | awk '/setresuid\(65534/ { dropped[$1] } /\/srv\/libraries/ && !($1 in dropped)')"
}

@test "slurm.conf cannot include without end, and its host lists are not expanded" {
    cluster
    local_config
    boot_idle
    sed -i 's/^NodeName=node/NodeName=r[0-60000]n[0-60000] CPUs=1\n&/' "$NODE/etc/slurm/slurm.conf"
    lab on node 'ulimit -v 60000 -t 5; slurmd-wait-ready check --json' |
        jq -e 'any(.checks[]; .check == "name" and .state == "ok")'
    echo 'Include slurm.conf' >>"$NODE/etc/slurm/slurm.conf"
    contains 'nested more than 16 deep' "$(check)"
}

## Command= and URL=

@test "a command needs an absolute path, and settings that only root can write" {
    cluster
    local_config
    program gate <<<'touch /srv/ran'
    boot_idle
    local change directory=$NODE/etc/slurmd-wait-ready.conf.d
    for change in 'chown 1000 lab.conf' 'chmod o+w lab.conf' 'chgrp 1000 lab.conf; chmod g+w lab.conf' \
        'chown 1000 .' 'chmod o+w .'; do
        rm -rf "$directory"
        settings Command=/usr/local/bin/gate URL=http://ctl:7000/
        lab on node "cd /etc/slurmd-wait-ready.conf.d; $change"
        contains 'lab.conf:2: Command=: only root.*lab.conf:3: URL=: only root' "$(check | xargs -d '\n')"
    done
    rm -rf "$directory"
    settings Command=gate
    contains "lab.conf:2: Command=: expected a program's absolute path" "$(check)"
    absent /srv/ran

    settings Command=/usr/local/bin/gate
    check
    test -e "$NODE/srv/ran"
}

@test "a command gets a clean environment, and its process group ends at the deadline" {
    cluster
    local_config
    echo SECRET=1 >"$NODE/etc/default/slurmd"
    program gate <<'SCRIPT'
tr '\0' '\n' </proc/$$/environ >/srv/environment
trap '' TERM
sleep 1001 &
touch /srv/forked
sleep 1002
SCRIPT
    settings 'Command=/usr/local/bin/gate hunter2' TimeoutSec=1
    boot_idle
    start_fails
    status_names command-failed
    lacks hunter2 "$(everything_said)"
    lab on node systemctl stop slurmd
    test -e "$NODE/srv/forked"
    [[ $(cut -d= -f1 "$NODE/srv/environment") == PATH ]]
    within 2 lab on node '! pgrep -x sleep' || fail "a child of the command lives on"
}

@test "a URL is HTTP, asked without privileges, redirects or proxies, and shown without secrets" {
    cluster
    local_config
    echo http_proxy=http://node:7001/ >"$NODE/etc/default/slurmd"
    settings URL=file:///etc/hostname
    boot_idle
    contains 'lab.conf:2: URL=: expected one URL that starts with http' "$(check)"

    impostor ctl 7000
    impostor node 7001
    settings 'URL=http://admin:hunter2@ctl:7000/ready?token=hunter3' TimeoutSec=1
    lab on node systemctl start --no-block slurmd
    expect_unprivileged_peer
    contains '^GET /ready\?token=hunter3 ' "$(<"$CTL/srv/request-001")"

    printf 'HTTP/1.0 302 Found\r\nLocation: http://node:7001/\r\n\r\n' >"$CTL/srv/reply"
    contains 'http://\*\*\*@ctl:7000/ready\?\*\*\* answers 302' "$(check)"
    within 10 status_names url-failed
    lacks 'hunter|admin' "$(everything_said)"
    absent /srv/request-001
}
