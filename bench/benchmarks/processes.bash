# shellcheck shell=bash
# The gate on a node with 20,000 processes.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

PROCESSES=20000

heading
new_lab
local_config
cc -static -o "$NODE/usr/local/bin/crowd" "$BENCH/crowd.c"
power_on node
lab on node "/usr/local/bin/crowd $PROCESSES </dev/null >/dev/null 2>&1" || fail "cannot start $PROCESSES processes"
gate_is_thorough

race 4 2 node '' "$SHELL_GATE" node '' "$GATE"
row "The gate among $(figure $PROCESSES) processes" ms "${MEDIANS[@]}" ours '<' 100
