#!/usr/bin/env bats
# What the manual, the default settings file, completion and --help list is what the programs have.

setup() {
    BUILD_DIR=$(realpath "${BUILD_DIR:?}")
    COMMAND=$BUILD_DIR/bin/slurmd-wait-ready
    GENERATOR=$BUILD_DIR/generators/slurmd-wait-ready-generator
    cd "$BATS_TEST_DIRNAME/../.." || return
}

# same REAL DOCUMENTED: two lists of words, in any order. An empty one means that a pattern here is outdated.
same() {
    [[ $1 ]] || { echo "nothing was found to compare with" >&2 && return 1; }
    diff --label real --label documented -U0 <(xargs -n1 <<<"$1" | sort -u) <(xargs -n1 <<<"$2" | sort -u)
}

# entries PAGE HEADING: the tags of the entries from that heading to the next one of its rank
entries() {
    awk -v heading="$2" '
        $1 == ".SH" || $1 == rank { inside = 0 }
        /^\.S[HS] / && substr($0, 5) == heading { inside = 1; rank = $1 }
        inside && tag { sub(/^\.[A-Z]+ /, ""); gsub(/\\-/, "-"); gsub(/[",]/, ""); print }
        { tag = $1 == ".TP" }' "man/$1"
}

long_options() { grep -oE -- '--[a-z-]+'; }
options_in() { grep -oP '\{"\K[a-z-]+(?=", \w+_argument)' "$1" | sed 's/^/--/'; }

# --pid-file belongs to a verb that only the drop-in calls.
real_options() { options_in bin/main.c | grep -vx -- --pid-file; }
real_verbs() { grep -oP '\{"\K[a-z-]+(?=", verb_\w+, "\w*", false)' bin/main.c; }
real_settings() { grep -oP '\{"\K\w+(?=", set_)' lib/policy/settings.c | sed 's/$/=/'; }

# offered WORD...: what completion offers for a new word after these
offered() {
    # shellcheck source=data/completion.bash
    source data/completion.bash
    local COMP_WORDS=(slurmd-wait-ready "$@" '') COMP_CWORD=$(($# + 1)) COMPREPLY=()
    _slurmd_wait_ready slurmd-wait-ready '' "${COMP_WORDS[$#]}"
    printf '%s\n' "${COMPREPLY[@]}"
}

# The command refuses an option that the verb does not take before it looks at operands.
takes() {
    local option=$2
    case $option in
        --format) option+='=text' ;;
        --ignore) option+='=node-down' ;;
        --timeout | --unit) option+='=1' ;;
    esac
    "$COMMAND" "$1" "$option" surplus 2>&1 | grep -q "unexpected argument"
}

@test "docs/causes.md is up to date" {
    "$BUILD_DIR/units/describe-causes" --markdown | diff -u docs/causes.md -
}

@test "causes that the manual names exist" {
    local named
    named=$(grep -h -A1 -E '^Cause:|such as$|warns with$|the warning$' man/*.[58] | sed 's/\\-/-/g' |
        grep -oP '^\.BR \K[a-z-]+(?= [.,;]$)')
    [[ $named ]]
    printf '[Wait]\nWarn=%s\n' "$(xargs <<<"$named")" >"$BATS_TEST_TMPDIR/named.conf"
    "$COMMAND" validate "$BATS_TEST_TMPDIR/named.conf"
}

@test "settings: man page" {
    same "$(real_settings)" "$(entries slurmd-wait-ready.conf.5 SETTINGS)"
}

@test "settings: default file" {
    same "$(real_settings)" "$(grep -oP '^#\K\w+=' data/slurmd-wait-ready.conf)"
    same '[Wait]' "$(grep '^[^#]' data/slurmd-wait-ready.conf)"
}

@test "settings: the default timeout" {
    local seconds
    seconds=$(grep -oP 'define DEFAULT_TIMEOUT \(\K\d+' lib/policy/settings.h)
    grep -qx "#TimeoutSec=$seconds" data/slurmd-wait-ready.conf
    grep -qx "The default is $seconds\." man/slurmd-wait-ready.conf.5
}

@test "settings: the defaults and the examples are valid" {
    sed -E 's/^#( {5})?(\w+=)/\2/' data/slurmd-wait-ready.conf >"$BATS_TEST_TMPDIR/default.conf"
    sed -n '/^\[Wait\]$/,/^\.fi$/ { s/\\-/-/g; /^\./!p }' man/slurmd-wait-ready.conf.5 >"$BATS_TEST_TMPDIR/man.conf"
    grep -q '^Command=/' "$BATS_TEST_TMPDIR/default.conf"
    grep -q '^Command=/' "$BATS_TEST_TMPDIR/man.conf"
    "$COMMAND" validate "$BATS_TEST_TMPDIR"/{default,man}.conf
}

@test "verbs: --help, man page and completion" {
    same "$(real_verbs)" "$("$COMMAND" --help | grep -oP '^  \K[a-z]+')"
    same "$(real_verbs)" "$(entries slurmd-wait-ready.8 COMMANDS)"
    same "$(real_verbs)" "$(offered | grep -v '^-')"
}

@test "options: --help, man page and completion" {
    same "$(real_options)" "$("$COMMAND" --help | long_options)"
    same "$(real_options)" "$(entries slurmd-wait-ready.8 OPTIONS | long_options)"
    same "$(real_options)" "$({ offered && offered check; } | long_options)"
}

@test "options: completion offers each verb those that it takes" {
    local verb option taken
    for verb in wait check explain; do
        taken=--help
        for option in $(real_options); do
            if takes "$verb" "$option"; then taken+=" $option"; fi
        done
        same "$taken" "$(offered "$verb" | long_options)"
    done
}

@test "options of the generator: man page" {
    same "$(options_in generators/main.c)" "$(entries slurmd-wait-ready-generator.8 OPTIONS | long_options)"
}

@test "formats: man page and completion" {
    local real
    real=$(grep -A1 '^static Format format_parse' bin/main.c | grep -oP '"\K\w+(?=")')
    same "$real" "$(sed -n '/^\.SH OUTPUT/,/^\.SH [^O]/ s/^\.SS //p' man/slurmd-wait-ready.8)"
    same "$real" "$(offered --format '=')"
}

@test "checks: man page, in their order" {
    diff <(grep -oP '\{"\K[a-z-]+(?=", check_)' bin/pass.c) <(entries slurmd-wait-ready.8 CHECKS)
}

# With a unit that does not exist, the checks stay away from this machine's munge and Slurm.
report() { "$COMMAND" check --unit=slurmd-no-such-unit "$@" || true; }

@test "JSON members: man page" {
    same "$(report --json | jq -r 'keys[]')" "$(entries slurmd-wait-ready.8 json)"
    same "$(report --json | jq -r '.checks[] | keys[]')" \
        "$(sed -n '/^An array of the results/,/^\.SS/ s/^\.BR\? \(\w*\).*/\1/p' man/slurmd-wait-ready.8)"
}

@test "metrics: man page" {
    same "$(report --format=prometheus | grep -oP '^# TYPE \K\w+')" "$(entries slurmd-wait-ready.8 prometheus)"
}

@test "journal fields: man page" {
    same "$(grep -oE '(WAIT_READY_\w+|MESSAGE_ID)=' bin/announce.c)" "$(entries slurmd-wait-ready.8 JOURNAL)"
}

@test "one version everywhere" {
    local version
    version=$("$COMMAND" --version | cut -d' ' -f2)
    same "$version" "$("$GENERATOR" --version | cut -d' ' -f2)"
    same "$version" "$(grep -m1 -oP '^## \K\S+' NEWS.md)"
    same "$version" "$(grep -m1 -oP '^slurmd-wait-ready \(\K[^)]+' debian/changelog)"
    same "$version" "$(grep -oP '^version: \K\S+' ansible/galaxy.yml)"
    same "$version" "$(grep -oP '^Version: +\K\S+' rpm/slurmd-wait-ready.spec)"
    same "$version" "$(grep -m1 -oP '^\* .* - \K[^-]+(?=-\d+$)' rpm/slurmd-wait-ready.spec)"
}
