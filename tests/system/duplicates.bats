#!/usr/bin/env bats
# shellcheck disable=SC2016 # what is in single quotes is for the lab hosts to expand
# What is a second slurmd for this node, and what only looks like one.

load common

starts() {
    on_node timeout 10 systemctl start slurmd || fail "the start was held: $(state)"
    within 5 node_is_idle
    verified
}

# bats test_tags=every-suite
@test "a slurmd that is stuck in its fetch is one duplicate" {
    cluster_by_hand
    booted
    on_node 'setsid -f slurmd -D --conf-server=ctl:1 >/dev/null 2>&1'
    within 3 on_node 'test $(pgrep -cx slurmd) = 2'
    on_node slurmd-wait-ready check --json | jq -e '[.checks[] | select(.cause == "duplicate-slurmd")] | length == 1'
    on_node systemctl start --no-block slurmd
    within 5 status_names duplicate-slurmd
    on_node pkill -KILL -x slurmd
    serves
}

@test "a user's processes are no duplicates" {
    cluster_by_hand
    booted
    on_node 'cp /bin/sleep /tmp/slurmd
        setsid -f runuser -u nobody -- /tmp/slurmd 100 >/dev/null 2>&1
        setsid -f runuser -u nobody -- /usr/sbin/slurmd -D --conf-server=ctl:1 >/dev/null 2>&1'
    within 3 on_node 'test $(pgrep -cx slurmd) -ge 2'
    starts
}

@test "a program of root's with a similar name is no duplicate" {
    cluster_by_hand
    booted
    on_node 'cp /bin/sleep /usr/bin/slurmd-exporter; systemd-run -p Type=exec slurmd-exporter 100'
    starts
}

@test "a container's slurmd is no duplicate" {
    cluster_by_hand
    booted
    on_node 'setsid -f unshare --pid --fork slurmd -D --conf-server=ctl:1 >/dev/null 2>&1'
    within 3 on_node pgrep -x slurmd
    starts
}

# A check may meet the hand-over at any of its stages, so many run beside each.
@test "a reconfigure is no finding" {
    cluster
    local_config
    boot
    serves
    on_node 'for i in 1 2; do until test -e /run/done; do slurmd-wait-ready check --json; done >/root/reports-$i & done
        for i in $(seq 15); do
            old=$(systemctl show slurmd -P MainPID)
            systemctl reload slurmd
            timeout 20 tail -s 0.05 --pid="$old" -f /dev/null || break
        done
        touch /run/done; wait; test "$i" = 15'
    # On a busy machine the hand-over can take longer than a check waits.
    run jq -r '.checks[] | select(.cause) | .message | select(test("but does not answer") | not)' "$NODE"/root/reports-*
    [[ $status == 0 && -z $output ]] || fail "$output"
    (($(cat "$NODE"/root/reports-* | wc -l) >= 10))
}

# bats test_tags=every-suite
@test "several slurmd on one host" {
    cluster
    edit_slurm_conf 's/^NodeName=.*/NodeName=n[1-3] NodeHostname=node Port=7001-7003 CPUs=1/
        s|^SlurmdSpoolDir=.*|&-%n|; s|^SlurmdPidFile=.*|SlurmdPidFile=/run/slurmd-%n.pid|'
    local_config
    disable_unit "$NODE" slurmd
    printf '%s\n' '[Service]' Type=forking PIDFile=/run/slurmd-%i.pid KillMode=process \
        'ExecStart=/usr/sbin/slurmd -N %i' >"$NODE/etc/systemd/system/slurmd@.service"
    printf '%s\n' '[Service]' KillMode=process 'ExecStart=/usr/sbin/slurmd -D -Nn3' >"$NODE/etc/systemd/system/slurmd-n3.service"
    settings TimeoutSec=1 Path=/run/go
    booted
    refute on_node systemctl start slurmd@n1
    on_node 'touch /run/go; systemctl start slurmd@n2 slurmd-n3'
    UNIT=slurmd@n1 within 5 unit_is active
    [[ $(lab on ctl 'timeout 20 srun -N3 printenv SLURMD_NODENAME | sort | xargs') == 'n1 n2 n3' ]]
    on_node slurmd-wait-ready check --unit=slurmd@n2 --json | jq -e '.node == "n2" and .cause == null'

    on_node 'systemctl stop slurmd@n2; slurmd -N n2 >/dev/null 2>&1'
    diagnosed fail duplicate-slurmd --unit=slurmd@n2
    on_node slurmd-wait-ready check --unit=slurmd@n1
}
