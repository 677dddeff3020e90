#!/usr/bin/env bats
# The lab cannot boot EL8, so these show that the programs ask for nothing that it lacks.

load common
load packaging

# needs_at_most LIBRARY VERSION ROOT: every symbol that the programs take from LIBRARY is that old
needs_at_most() {
    local symbols newest
    symbols=$(objdump -T "$3/usr/bin/slurmd-wait-ready" "$3/lib/systemd/system-generators/slurmd-wait-ready-generator")
    newest=$(grep -oP "\b$1_\K[0-9.]+" <<<"$symbols" | sort -V | tail -n1)
    [[ $newest ]] || fail "no symbol of $1 was found"
    printf '%s\n' "$newest" "$2" | sort -VC || fail "too new: $(grep -F "$1_$newest" <<<"$symbols")"
}

@test "EL8: no libsystemd symbol newer than 239" {
    needs_at_most LIBSYSTEMD 239 "$(packaged)"
}

# From 2.33 on, glibc gives old functions such as stat and dlopen new versions.
# bats test_tags=every-suite
@test "EL8: no glibc symbol newer than 2.28" {
    only_on bullseye
    needs_at_most GLIBC 2.28 "$(packaged)"
}

# From the source, so as to cover what the generator writes only for rare units.
@test "EL8: no unit directive that it lacks" {
    cd "$BATS_TEST_DIRNAME/../.."
    diff <(grep -v '^#' tests/system/packaging-el8.txt | sort) \
        <(grep -ohP '(^|"|\\n)\K[A-Z][A-Za-z]+(?==)' generators/*.c units/*.service.in | sort -u)
}
