# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the top of the source tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034
LAB_PACKAGES=(debian-archive-keyring git iproute2 jq mmdebstrap systemd-container)

# needs PACKAGE...: become sure of root and of these Debian packages
needs() {
    local package missing=()
    ((EUID == 0)) || { echo "$0 boots throwaway hosts, which needs root: sudo $0" >&2 && exit 2; }
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    # The lab finds its mirror in apt's lists, which a fresh machine may not have yet.
    if ((${#missing[@]})) || [[ -z $(apt-get indextargets 'Origin: Debian') ]]; then
        echo "Installing: ${missing[*]}"
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qqy --no-install-recommends install "${missing[@]}" >/dev/null
    fi
}
