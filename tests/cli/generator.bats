#!/usr/bin/env bats
# The generator's command line. What it writes is compared in tests/generator/.

setup() {
    PATH=${BUILD_DIR:?}/generators:$PATH
    unset SYSTEMD_SCOPE
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_TEST_DIRNAME/../generator/site-upstream-23.11/root" root
    mkdir normal early late
}

generate() { slurmd-wait-ready-generator --root="$PWD/root" "$@"; }
written() { find normal early late -type f; }

@test "--help and --version" {
    [[ $(generate --help) == Usage:* ]]
    [[ $(generate --version) =~ ^slurmd-wait-ready-generator\ [0-9.]+$ ]]
}

@test "of systemd's three directories, only the first is written" {
    generate normal early late >out 2>&1
    [[ ! -s out && $(written) == normal/slurmd.service.d/zz-slurmd-wait-ready.conf ]]
}

@test "without a directory it shows what it would write" {
    generate >out
    [[ -z $(written) ]]
    generate normal
    [[ $(head -n1 out) == "# /run/systemd/generator/slurmd.service.d/zz-slurmd-wait-ready.conf" ]]
    [[ $(tail -n+2 out) == "$(<"$(written)")" ]]
}

@test "bad usage exits 2 and writes nothing" {
    for arguments in 'normal early' 'normal early late more' '--bogus normal'; do
        # shellcheck disable=SC2086
        run generate $arguments
        [[ $status == 2 && $output == *Usage:* && -z $(written) ]]
    done
}

@test "a directory that cannot be written exits 1" {
    run generate absent
    [[ $status == 1 && $output == *"cannot write absent/slurmd.service.d/"* ]]
}

@test "a unit that cannot be read is left alone, with a warning" {
    truncate -s 1048577 root/usr/lib/systemd/system/slurmd.service
    run generate normal
    [[ $status == 0 && $output == *"slurmd.service is left alone"*"limit"* && -z $(written) ]]
}

@test "the drop-in is readable by all, whatever the umask" {
    (umask 077 && generate normal)
    [[ $(stat -c %a normal/* "$(written)" | xargs) == '755 644' ]]
}
