#!/usr/bin/env bats
# The command as people and their tools use it.

load common

in_terminal() { on_node "TERM=xterm script -qec '$*' /dev/null"; }

# bats test_tags=every-suite
@test "check has no findings before slurmd starts, and changes nothing" {
    cluster
    configless
    disable_unit "$NODE" slurmd
    booted
    verified
    traced %file slurmd-wait-ready check
    [[ $(trace) == */etc/default/slurmd* ]]
    refute grep -E 'O_WRONLY|O_RDWR|O_CREAT|^[0-9]+ (mkdir|rename|unlink|f?chmod|f?chown)' <(trace)
    refute lab on ctl 'grep -i "error.*\(auth\|munge\|unpack\|receive\|RPC\)" /var/log/slurm/slurmctld.log'
}

@test "a user gets what can be known, and is told what was skipped" {
    cluster
    configless
    settings Command=/bin/true
    boot
    serves
    run on_node runuser -u nobody -- slurmd-wait-ready check
    ((status == 0))
    [[ $output == *"node is registered with ctl"* && $output == *"Only root runs /bin/true"* ]]
    [[ $output != *warn* ]]

    chmod 600 "$NODE/etc/default/slurmd"
    on_node runuser -u nobody -- slurmd-wait-ready check | grep '^ok *controller'
    on_node systemctl stop slurmd
    on_node runuser -u nobody -- slurmd-wait-ready check | grep '^skip.*run this as root'
}

@test "the variables of the shell play no part, and those of systemd do" {
    cluster
    disable_unit "$NODE" slurmd
    booted
    refute on_node SLURM_CONF_SERVER=ctl slurmd-wait-ready wait --timeout=0
    on_node systemctl set-environment SLURM_CONF_SERVER=ctl
    on_node SLURM_CONF=/none slurmd-wait-ready wait --timeout=0
    verified
}

@test "the forms of a report" {
    cluster
    configless
    disable_unit "$NODE" slurmd
    settings Path=/a Path=/b
    new_key "$NODE"
    booted

    run on_node slurmd-wait-ready check
    ((status == 1))
    [[ ${lines[0]} == "fail  controller    ctl:6817 rejects"* && $output != *$'\e'* ]]
    [[ $output == *"skip  name"* && ${lines[-1]} == "node: not ready [munge-key-mismatch]" ]]
    [[ $(in_terminal slurmd-wait-ready check) == *$'\e[1;31mfail'* ]]
    [[ $(in_terminal NO_COLOR=1 slurmd-wait-ready check) != *$'\e'* ]]

    run on_node slurmd-wait-ready check --quiet
    [[ ${#lines[@]} == 1 && $output == *"restart munge. [munge-key-mismatch]" ]]

    run on_node slurmd-wait-ready check --json
    ((${#lines[@]} == 1))
    jq -e '.node == "node" and .ready == false and .cause == "munge-key-mismatch"' <<<"$output"

    run on_node slurmd-wait-ready check --format=prometheus
    grep -Fx 'slurmd_wait_ready_ready{unit="slurmd.service"} 0' <<<"$output"
    grep -F 'check="controller",state="fail",cause="munge-key-mismatch"} 1' <<<"$output"
    [[ -z $(sort <<<"$output" | uniq -d) ]]
}

@test "wait shows what it waits for, and ends when that clears" {
    cluster_by_hand
    settings Path=/run/go
    booted
    run in_terminal slurmd-wait-ready --timeout=2
    ((status == 1))
    [[ $output == *$'\r'"Waiting   1 s  [path-missing] /run/go does not exist"* && $output == *"Not ready after 2 s"* ]]

    run on_node '(until test -s /root/said; do sleep 0.1; done; touch /run/go) &
        slurmd-wait-ready >/root/said 2>&1 && cat /root/said'
    ((status == 0))
    [[ ${#lines[@]} == 2 && ${lines[0]} == Waiting:*path-missing* && ${lines[1]} == "slurmd can start." ]]
}

@test "closed standard descriptors do not make a node ready" {
    cluster_by_hand
    settings Path=/run/go
    booted
    refute on_node 'slurmd-wait-ready wait --quiet --timeout=0 >&- 2>&-'
    on_node 'touch /run/go; slurmd-wait-ready wait --quiet --timeout=0 <&- >&- 2>&-'
}

# bats test_tags=every-suite
@test "wait for registration" {
    cluster_by_hand
    booted
    on_node slurmd-wait-ready wait --registered --timeout=0 --json | jq -e '.cause == "not-registered"'
    on_node '(sleep 1; systemctl start slurmd) & slurmd-wait-ready wait --registered'
    node_is_idle
    on_node slurmd-wait-ready wait --timeout=0
}

@test "check --watch prints each change with its time" {
    cluster
    local_config
    boot
    serves
    on_node 'systemd-run -p StandardOutput=file:/root/watch slurmd-wait-ready check --watch=1'
    within 5 grep 'node is ready' "$NODE/root/watch"
    lab on ctl scontrol update NodeName=node State=DRAIN Reason=test
    within 5 grep node-drained "$NODE/root/watch"
    sleep 2
    lab on ctl scontrol update NodeName=node State=RESUME
    within 15 awk '/node is ready/ { n++ } END { exit n < 2 }' "$NODE/root/watch"
    (($(grep -c 'fail .*node-drained' "$NODE/root/watch") == 1))
    refute grep -Ev '^20[0-9-]{8} [0-9:]{8}  ' "$NODE/root/watch"
}

# bats test_tags=every-suite
@test "the journal has one entry for each change, with fields and a catalog text" {
    cluster
    configless
    disable_unit "$CTL" slurmctld
    boot
    held controller-unreachable
    sleep 2
    run on_node journalctl -u slurmd -o json WAIT_READY_CAUSE=controller-unreachable
    ((${#lines[@]} == 1))
    jq -e '(.MESSAGE_ID | length) == 32 and .WAIT_READY_CHECK == "controller"' <<<"$output"
    on_node journalctl -xu slurmd | grep 'What to do: Start slurmctld there'
}

@test "explain shows the drop-in that is in force" {
    cluster
    exec_start '/usr/sbin/slurmd --conf-server=ctl'
    boot
    run on_node slurmd-wait-ready explain
    [[ $output == *"$(on_node cat /run/systemd/generator/slurmd.service.d/zz-slurmd-wait-ready.conf)"* ]]
    [[ $output == *"override.conf:3 has neither -D nor --systemd"* ]]
}

@test "wait --registered is not satisfied by Warn= or Ignore= for the controller" {
    cluster
    local_config
    disable_unit "$CTL" slurmctld
    settings Warn=controller-unreachable
    boot
    warned controller-unreachable
    refute on_node slurmd-wait-ready wait --registered --timeout=1
    settings Ignore=controller-unreachable
    refute on_node slurmd-wait-ready wait --registered --timeout=1
    lab on ctl systemctl start slurmctld
    on_node slurmd-wait-ready wait --registered --timeout=60
    node_is_idle
}
