# shellcheck shell=bash
# How soon slurmd is active once a wrong key is fixed, or the controller returns.

# shellcheck source=bench/lib/common.bash
source "$(dirname "$0")/../lib/common.bash"
# shellcheck source=bench/lib/outage.bash
source "$BENCH/lib/outage.bash"

# Stock slurmd tries a key every 10 s, and goes through 20 s of tries and sleep for a controller.
# shellcheck disable=SC2046
{
    lanes key-stock stock key 3 1 $(moments 21 1 10)
    lanes key-ours ours key 1 1 $(moments 12 1 10)
    lanes controller-stock stock controller 3 1 $(moments 18 1 20)
    lanes controller-ours ours controller 2 3 $(moments 12 1 20)
    for fault in key controller; do
        lanes $fault-stock-long stock $fault 1 1 91
        lanes $fault-ours-long ours $fault 1 6 $(moments 1 91 10)
    done

    # These try once a second.
    export SUITE=forky LAB_LAYER=''
    lanes forky-ours ours controller 1 1 $(moments 24 1 2)
    lanes wait-for-it 'wait-for-it --quiet --timeout=0 ctl:6817' controller 1 1 $(moments 24 1 2)
    lanes wait4x 'wait4x --quiet --timeout=0 tcp ctl:6817' controller 1 1 $(moments 24 1 2)
}
lanes_run

# compare FAULT LABEL TIMES_FASTER
compare() {
    local stock
    stock=$(outcome mean "$1-stock")
    row "$2 within 20 s: mean" ms "$stock" "$(outcome mean "$1-ours")" ratio '<=' "$(calc "1 / $3")"
    row "$2 after 90 s: mean" ms "$(outcome mean "$1-stock-long")" "$(outcome mean "$1-ours-long")" \
        ours '<=' "$(calc "$stock / $3")"
}

heading
compare key 'Key fixed' 40
compare controller 'Controller returns' 5
cat "$SCRATCH"/controller-ours{,-long} >"$SCRATCH/all-ours"
row 'Controller returns: slowest' ms "$(outcome largest controller-stock)" "$(outcome largest all-ours)" ours '<=' 5000
for tool in wait-for-it wait4x; do
    row "Controller returns, beside $tool (forky): mean" ms "$(outcome mean $tool)" "$(outcome mean forky-ours)"
done
