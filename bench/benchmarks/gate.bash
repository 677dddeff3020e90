# shellcheck shell=bash
# One full gate on a healthy node, beside what sites put in ExecStartPre= today.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

FORGET='sh -c "rm -rf /run/slurmd-wait-ready"'

# compare LABEL
compare() {
    gate_is_thorough
    race 10 15 node '' "$SHELL_GATE" node '' "$GATE"
    row "$1" ms "${MEDIANS[@]}" ratio '<=' 0.5
}

heading
new_lab
local_config
power_on node
compare 'Own slurm.conf'
race 5 6 node '' "$SHELL_GATE" node "$FORGET" "$GATE"
row 'Own slurm.conf, first gate after a boot' ms "${MEDIANS[@]}"

rm "$NODE/etc/slurm/slurm.conf"
configless
SHELL_GATE=${SHELL_GATE/scontrol/SLURM_CONF_SERVER=ctl scontrol}
compare Configless
labs_clean

SUITE=forky LAB_LAYER='' new_lab
cp "$LAB_DIR/layers/trixie+bench/usr/bin/hyperfine" "$NODE/usr/bin/" # forky has no package of it
local_config
power_on node
gate_is_thorough
race 5 10 node '' "$GATE" node '' 'wait-for-it --quiet ctl:6817' node '' 'wait4x --quiet tcp ctl:6817'
row 'Beside wait-for-it (forky)' ms "${MEDIANS[1]}" "${MEDIANS[0]}"
row 'Beside wait4x (forky)' ms "${MEDIANS[2]}" "${MEDIANS[0]}"
