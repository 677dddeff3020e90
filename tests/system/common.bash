# shellcheck shell=bash
# Loaded by every system test. Each test gets hosts of its own, of the Debian suite in $SUITE.
#
# scripts/test runs all tests on one suite, and those tagged every-suite on the others too.

# shellcheck source=tests/lab/cluster.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lab/cluster.bash"

setup() {
    ((EUID == 0)) || skip "the lab needs root"
    export LAB_ID=t$$
}

teardown() {
    [[ ${LAB_ID:-} == "t$$" ]] || return 0
    if [[ -z ${BATS_TEST_COMPLETED:-} ]]; then
        lab on "${HOST:-node}" journalctl -o short-precise -n 40 2>&1 || true
    fi
    lab clean
}

only_on() { [[ " $* " == *" $SUITE "* ]] || skip "only on $*"; }
