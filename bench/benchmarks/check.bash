# shellcheck shell=bash
# `check` on a healthy node, beside the commands that an administrator would type instead.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

BY_HAND="sh -c 'systemctl is-active slurmd && munge -n | unmunge && scontrol ping && scontrol show node node'"
CHECK='slurmd-wait-ready check'

heading
new_lab
configless
power_on node
lab on node systemctl start slurmd
verified

race 10 8 node '' "$BY_HAND" node '' "$CHECK" node '' "$CHECK --json" node '' "$CHECK --format=prometheus"
row Text ms "${MEDIANS[0]}" "${MEDIANS[1]}" ratio '<=' 0.5
row JSON ms "${MEDIANS[0]}" "${MEDIANS[2]}" ratio '<=' 0.5
row Prometheus ms "${MEDIANS[0]}" "${MEDIANS[3]}" ratio '<=' 0.5
