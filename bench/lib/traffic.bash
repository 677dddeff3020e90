# shellcheck shell=bash
# What arrives at the controller. The figures are those of guest/tally.

# count_during NAME COMMAND...: keeps what COMMAND adds to the tally under NAME
count_during() {
    lab on ctl /usr/local/bin/tally >"$SCRATCH/$1.before"
    "${@:2}"
    lab on ctl /usr/local/bin/tally |
        jq --slurpfile before "$SCRATCH/$1.before" 'with_entries(.value -= $before[0][.key])' >"$SCRATCH/$1.json"
}

# counted NAME EXPRESSION, such as .bytes
counted() { jq -e "$2" "$SCRATCH/$1.json"; }
