#!/usr/bin/env bats
# The command line of slurmd-wait-ready. What it says about a node is for the system tests.

setup() {
    PATH=${BUILD_DIR:?}/bin:$PATH
    unset INVOCATION_ID
    cd "$BATS_TEST_TMPDIR" || return
}

# refused TEXT ARGUMENT...: exit status 2, TEXT on standard error, and nothing on standard output
refused() {
    local code=0
    slurmd-wait-ready "${@:2}" >out 2>err || code=$?
    cat out err
    [[ $code == 2 && ! -s out && $(<err) == *"$1"* ]]
}

@test "--help names each public verb and the exit statuses" {
    slurmd-wait-ready --help >out 2>err
    [[ ! -s err ]]
    for verb in wait check explain validate; do grep -q "^  $verb " out; done
    grep -q '^Exit status: 0 .* 1 .* 2 ' out
    slurmd-wait-ready check -h | cmp - out
}

@test "--version is one line" {
    [[ $(slurmd-wait-ready --version) =~ ^slurmd-wait-ready\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "unknown words are refused, with a pointer to the help" {
    refused "'chekc' is not a command" chekc
    refused "Try 'slurmd-wait-ready --help'" --bogus
    refused "unexpected argument 'slurmd'" check slurmd
    refused "requires an argument" --timeout
}

@test "bad values are refused" {
    refused "'soon' is not a time" --timeout=soon
    refused "'-1' is not a time" --timeout=-1
    refused "'' is not a time" --timeout=
    refused "at least a second" check --watch=0
    refused "'xml' is not a format" check --format=xml
    refused "'../x' is not the name of a unit" check --unit=../x
    refused "'' is not the name of a unit" check --unit=
}

@test "options of another verb are refused" {
    refused "check does not take --timeout" check --timeout=1
    refused "check does not take --registered" check --registered
    refused "wait does not take --watch" --watch
    refused "explain does not take --json" explain --json
    refused "--watch does not go with" check --watch --format=prometheus
}

@test "the verbs of the drop-in are not for a shell" {
    for verb in condition gate ready confirm stopped watch; do
        refused "$verb is for systemd to run" "$verb"
    done
    refused "exec is for systemd to run" exec -- /bin/true
}

@test "an error does not pass control characters on" {
    refused "'a?[2J b' is not a command" $'a\e[2J\nb'
}

@test "validate is silent about good files" {
    printf '%s\n' '[Wait]' Mode=observe Command=/bin/true URL=http://localhost/ >a.conf
    printf '\xef\xbb\xbf[Wait]\r\nTimeoutSec = 5min\r\n' >b.conf
    : >empty.conf
    slurmd-wait-ready validate a.conf b.conf empty.conf >out 2>&1
    [[ ! -s out ]]
}

@test "validate names every bad line of every file" {
    printf '%s\n' '[Wait]' Mode=of '' timeoutsec=5 Hold=clock-skw >a.conf
    printf '%s\n' Mode=off >b.conf
    refused "" validate a.conf b.conf
    diff - err <<'END'
slurmd-wait-ready: a.conf:2: Mode=: expected enforce, observe or off
slurmd-wait-ready: a.conf:4: timeoutsec= is not a setting; write TimeoutSec=
slurmd-wait-ready: a.conf:5: Hold=: clock-skw is not a cause
slurmd-wait-ready: b.conf:1: Mode= is not under [Wait]
END
}

@test "validate does not repeat a password" {
    printf '%s\n' '[Wait]' URL=ftp://user:secret@localhost/ >a.conf
    refused "a.conf:2: URL=" validate a.conf
    [[ $(<err) != *secret* ]]
}

@test "validate refuses what is not a small regular file" {
    mkfifo pipe
    truncate -s 1048577 large
    refused "absent: No such file" validate absent
    refused "pipe: it is not a regular file" validate pipe
    refused ".: it is not a regular file" validate .
    refused "large: it is over the limit of 1 MiB" validate large
}
