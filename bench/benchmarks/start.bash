# shellcheck shell=bash
# A healthy `systemctl start slurmd`, beside the stock unit with two commands that do nothing.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

STOP='systemctl stop slurmd'
START='systemctl start slurmd'

# compare LABEL PREPARE [GOAL...]
compare() {
    race 20 1 other "$STOP" "$START" node "$2" "$START"
    [[ $(unit StatusText) == *'is registered'* ]] || fail "the start did not see the registration: $(state)"
    row "$1" ms "${MEDIANS[@]}" "${@:3}"
}

heading
new_lab
ours=$NODE
configless
LAB_STOCK=1 add_node other 3
configless
override "$NODE" slurmd '[Service]' ExecStartPre=/bin/true ExecStartPost=/bin/true
power_on node other

compare Configless "$STOP" ratio '<=' 1.333
compare 'Configless, first start after a boot' "sh -c '$STOP; rm -rf /run/slurmd-wait-ready'"
for NODE in "$ours" "$NODE"; do
    options
    local_config
done
compare 'Own slurm.conf' "$STOP" ratio '<=' 1.333
