# shellcheck shell=bash
# The gate with a slurm.conf of 10,000 and of 100,000 nodes.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

declare -A size time memory

# Slurm stops at 65,536 nodes. So the controller runs on a small file, and hands out the large one beside it.
lab_prepare() {
    new_lab
    cp "$CTL"/etc/slurm/{slurm,small}.conf
    echo 'SLURMCTLD_OPTIONS="-f /etc/slurm/small.conf"' >"$CTL/etc/default/slurmctld"
    power_on node
}

# config_install COUNT STYLE: this node's line comes last
config_install() {
    { sed '/^NodeName/,$d' "$CTL/etc/slurm/small.conf"; node_lines "$@"; sed -n '/^NodeName/,$p' "$CTL/etc/slurm/small.conf"; } \
        >"$CTL/etc/slurm/slurm.conf"
    lab on ctl systemctl restart slurmctld
}

# peak COMMAND: the largest resident set of any of its processes, in MB
peak() {
    lab on node "INVOCATION_ID=bench /usr/bin/time --format=%M --output=/run/peak $1 >/dev/null && cat /run/peak" |
        jq -e '. / 1000'
}

# measure local|configless STYLE COUNT
measure() {
    local key="$*" label shell=$SHELL_GATE goal=()
    if [[ $1 == local ]]; then
        options
        local_config
    else
        configless
        rm "$NODE/etc/slurm/slurm.conf"
        shell=${shell/scontrol/SLURM_CONF_SERVER=ctl scontrol}
    fi
    gate_is_thorough

    size[$key]=$(stat -c %s "$CTL/etc/slurm/slurm.conf")
    label="$(figure "$3") nodes, $2 ($(figure "$(calc "${size[$key]} / 1000")" kB)), $1"
    (($3 < 100000)) || goal=(ours '<' 100)
    race 3 1 node '' "$shell" node '' "$GATE"
    time[$key]=${MEDIANS[1]}
    memory[$key]=$(peak "$GATE")
    row "$label: time" ms "${MEDIANS[@]}" "${goal[@]}"
    row "$label: memory" MB "$(peak "$shell")" "${memory[$key]}"
}

heading
lab_prepare
for style in per-node compact; do
    for count in 10000 100000; do
        config_install $count $style
        measure local $style $count
        measure configless $style $count
    done
done

heading 'From 10,000 to 100,000 nodes' 'Growth of the file' Ours Ratio Goal Met
for key in {local,configless}' '{per-node,compact}; do
    growth=$(calc "${size[$key 100000]} / ${size[$key 10000]}")
    row "${key/ /, }: time" × "$growth" "$(calc "${time[$key 100000]} / ${time[$key 10000]}")" ratio '<=' 1
    row "${key/ /, }: memory" × "$growth" "$(calc "${memory[$key 100000]} / ${memory[$key 10000]}")" ratio '<=' 1
done
