# shellcheck shell=bash
# The generator beside one of systemd's smallest.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"

DIRECTORY=/usr/lib/systemd/system-generators
OUTPUT='/run/output /run/output /run/output'
EMPTY='sh -c "rm -rf /run/output; mkdir /run/output"'

# compare LABEL
compare() {
    race 10 15 node "$EMPTY" "$DIRECTORY/systemd-debug-generator $OUTPUT" \
        node "$EMPTY" "$DIRECTORY/slurmd-wait-ready-generator $OUTPUT"
    lab on node grep -rq ExecStartPre /run/output/slurmd.service.d || fail "the generator wrote no drop-in"
    row "$1" ms "${MEDIANS[@]}" ratio '<=' 0.5
}

heading
new_lab
power_on node
compare 'Units as shipped'
override "$NODE" slurmd '[Service]' ExecStart= 'ExecStart=/usr/sbin/slurmd --conf-server=ctl'
compare 'With an override that needs repair'
