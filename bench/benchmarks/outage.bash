# shellcheck shell=bash
# Recovery after 16 minutes, when retries have slowed down as far as they go.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/outage.bash
source "$BENCH/lib/outage.bash"

for fault in key controller; do
    lanes $fault-stock stock $fault 1 1 960
    lanes $fault-ours ours $fault 1 8 "$(moments 1 960 10)"
done
# shellcheck disable=SC2046
lanes key-short stock key 1 1 $(moments 40 1 10)
lanes_run

heading
row 'Key fixed after 16 minutes: mean' ms "$(outcome mean key-stock)" "$(outcome mean key-ours)" \
    ours '<=' "$(calc "$(outcome mean key-short) / 40")"
row 'Controller returns after 16 minutes: slowest' ms "$(outcome largest controller-stock)" \
    "$(outcome largest controller-ours)" ours '<=' 5000
