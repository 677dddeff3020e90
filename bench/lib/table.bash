# shellcheck shell=bash
# Statistics, and the Markdown that a benchmark prints.

# These read one number a line.
mean() { jq -s 'add / length'; }
median() { jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'; }
largest() { jq -es max; }

calc() { jq -n "$*"; }

# figure VALUE [UNIT]: three significant digits and thousands marks. Words pass unchanged.
figure() {
    [[ $1 =~ ^-?[0-9] ]] || { echo "$1" && return; }
    awk -v value="$1" -v unit="${2:+ $2}" 'BEGIN {
        text = sprintf(value >= 100 ? "%.0f" : "%.3g", value)
        while (value >= 100 && match(text, /^[0-9][0-9][0-9][0-9]+/))
            text = substr(text, 1, RLENGTH - 3) "," substr(text, RLENGTH - 2)
        print text unit
    }'
}

cells() { printf '| %s ' "$@" && echo '|'; }

# heading [COLUMN...]
heading() {
    (($#)) || set -- Measure Baseline Ours Ratio Goal Met
    echo
    cells "$@"
    cells "${@/*/---}"
}

# row MEASURE UNIT BASELINE OURS [ratio|ours OPERATOR LIMIT]
# BASELINE may be empty. Either value may be a word, such as "never", which meets no goal.
row() {
    local measure=$1 unit=$2 baseline=$3 ours=$4 ratio='' goal='' met='' judged=$4
    [[ $ours ]] || fail "nothing was measured for: $measure"
    if [[ $baseline =~ ^[0-9] && $baseline != 0 && $ours =~ ^[0-9] ]]; then
        ratio=$(calc "$ours / $baseline")
    fi
    if (($# > 4)); then
        [[ $5 == ours ]] || judged=$ratio
        goal="${6/==/=} $(figure "$7" "$([[ $5 == ours ]] && echo "$unit" || echo ×)")"
        met='**no**'
        [[ ! $judged =~ ^-?[0-9] || $(calc "$judged $6 $7") == false ]] || met=yes
    fi
    goal=${goal/<=/≤}
    cells "$measure" "$(figure "$baseline" "$unit")" "$(figure "$ours" "$unit")" \
        "$(figure "$ratio" ×)" "$goal" "$met"
}
