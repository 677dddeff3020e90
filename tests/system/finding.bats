#!/usr/bin/env bats
# The ways to name a controller and to prove who we are, beyond those in sites.bats.

load common

# The key is wrong at first, so that only a probe that reaches the right controller passes.
probe_reaches() {
    settings Hold=munge-key-mismatch
    new_key "$NODE"
    boot
    [[ -z ${1:-} ]] || lab on ctl "$1"
    held munge-key-mismatch
    copy_key "$CTL" "$NODE"
    on_node systemctl restart munge
    serves
    verified
}

@test "SLURM_CONF_SERVER beats --conf-server" {
    cluster
    printf '%s\n' SLURMD_OPTIONS=--conf-server=nowhere SLURM_CONF_SERVER=ctl:6817 >"$NODE/etc/default/slurmd"
    probe_reaches
}

@test "a local file beats SLURM_CONF_SERVER" {
    cluster
    local_config
    echo SLURM_CONF_SERVER=nowhere >"$NODE/etc/default/slurmd"
    probe_reaches
}

@test "options that arrive while the gate waits" {
    cluster
    boot
    held config-missing
    configless
    serves
}

@test "SRV records: the port of the best priority counts" {
    cluster
    printf 'search lab\nnameserver 192.0.2.1\n' >"$NODE/etc/resolv.conf"
    probe_reaches 'dnsmasq --no-resolv --no-hosts --local=/lab/ --host-record=ctl.lab,gone.lab,192.0.2.1 \
        --srv-host=_slurmctld._tcp.lab,ctl.lab,6817,5 --srv-host=_slurmctld._tcp.lab,gone.lab,7000,20'
}

# bats test_tags=every-suite
@test "the old keys for the controller" {
    cluster
    edit_slurm_conf 's/^SlurmctldHost=.*/ControlMachine=ctl\nControlAddr=192.0.2.1/'
    local_config
    sed -i /ctl/d "$NODE/etc/hosts"
    probe_reaches
}

@test "SlurmctldAddr" {
    cluster
    slurm_conf SlurmctldAddr=192.0.2.1
    local_config
    sed -i 's/.* ctl$/192.0.2.99 ctl/' "$NODE/etc/hosts"
    probe_reaches
}

# bats test_tags=every-suite
@test "IPv6 only" {
    only_on trixie forky
    local root
    cluster
    slurm_conf CommunicationParameters=EnableIPv6,DisableIPv4
    for root in "$CTL" "$NODE"; do
        printf '%s\n' '::1 localhost' '2001:db8::1 ctl' '2001:db8::2 node' >"$root/etc/hosts"
    done
    ip -n "$LAB_ID-ctl" address add 2001:db8::1/64 dev eth0 nodad
    ip -n "$LAB_ID-node" address add 2001:db8::2/64 dev eth0 nodad
    ip -n "$LAB_ID-node" -4 address flush eth0
    options '--conf-server=[2001:db8::1]:6817'
    probe_reaches
}

# bats test_tags=every-suite
@test "a munge socket named in AuthInfo" {
    cluster
    local_config
    echo AuthInfo=socket=/run/munge/site.socket >>"$NODE/etc/slurm/slurm.conf"
    echo OPTIONS=--socket=/run/munge/site.socket >"$NODE/etc/default/munge"
    probe_reaches
}

# bats test_tags=every-suite
@test "a controller that demands a hash of each request" {
    only_on bookworm trixie forky
    cluster
    slurm_conf CommunicationParameters=block_null_hash,block_zero_hash
    configless
    probe_reaches
}

# bats test_tags=every-suite
@test "a node two releases older than its controller" {
    only_on bullseye
    cluster bookworm
    configless
    boot
    within 5 unit_is active
    verified
    # The srun of 22.05 cannot talk to a step of 20.11.
    start_long_job
    job_finishes
}

# bats test_tags=every-suite
@test "a backup controller takes over" {
    only_on bookworm trixie forky
    cluster
    backup_controller
    edit_slurm_conf 's/^SlurmctldTimeout=.*/SlurmctldTimeout=30/'
    local_config "$OTHER"
    options --conf-server=ctl,other
    disable_unit "$NODE" slurmd
    booted
    lab boot other
    within 20 says 'other:6817 .*stands by'
    refute lab on other 'grep -i "invalid RPC" /var/log/slurm/slurmctld.log'

    lab on ctl systemctl kill -s KILL slurmctld
    diagnosed fail controller-standby
    on_node systemctl start --no-block slurmd
    held controller-standby
    lab on other scontrol takeover
    within 60 unit_is active || fail "the node did not follow: $(state)"
    within 30 says 'node is registered with other'
}

# bats test_tags=every-suite
@test "slurm.jwks" {
    only_on trixie forky
    local root
    cluster
    auth_slurm
    configless
    key() { printf '{"kty": "oct", "alg": "HS256", "kid": "%s", "k": "%s"%s}' "$1" "$(head -c 47 /dev/urandom | basenc --base64url | tr -d =)" "${2:-}"; }
    local signing
    signing=$(key b ', "use": "default"')
    for root in "$CTL" "$NODE"; do mv "$root"/etc/slurm/slurm.{key,jwks}; done
    echo "{\"keys\": [$(key a), $signing]}" >"$CTL/etc/slurm/slurm.jwks"
    echo "{\"keys\": [$(key b)]}" >"$NODE/etc/slurm/slurm.jwks"
    boot
    held slurm-key-mismatch
    echo "{\"keys\": [$(key c), $signing]}" >"$NODE/etc/slurm/slurm.jwks"
    serves
    verified
}

@test "slurm.key that arrives late on a node without munge" {
    cluster
    auth_slurm
    configless
    mv "$NODE/etc/slurm/slurm.key" "$NODE/root/"
    boot
    held munge-down
    unit StatusText | grep -q 'copy slurm.key to /etc/slurm'
    on_node mv /root/slurm.key /etc/slurm/
    serves
}

@test "a release that we do not know gives a warning and a normal start" {
    cluster
    local_config
    LC_ALL=C sed -i 's/\x002[0-6]\.\(05\|11\)\.\([0-9]\)\x00/\x0031.05.\2\x00/' "$NODE"/usr/lib/*/slurm-wlm/libslurmfull.so
    new_key "$NODE"
    settings Hold=munge-key-mismatch
    boot
    within 8 journal_has 'Slurm 31.05.*release-unknown'
    within 8 journal_has 'slurmd\[[0-9]+\]'
    diagnosed warn release-unknown
}

# Debian builds no TLS plugin, so slurmd itself then fails.
@test "a cluster with TLS gives a warning and is not held" {
    cluster
    local_config
    echo TLSType=tls/s2n >>"$NODE/etc/slurm/slurm.conf"
    settings Hold=munge-key-mismatch
    new_key "$NODE"
    boot
    within 8 journal_has 'uses TLS.*unverified'
    within 8 journal_has 'slurmd\[[0-9]+\]'
}

# bats test_tags=every-suite
@test "a future node gets its name from the controller" {
    cluster
    edit_slurm_conf "s/^NodeName=.*/NodeName=f[1-2] $(chroot "$NODE" sh -c 'mount -t proc proc /proc; mount -t sysfs sys /sys
        slurmd -C | grep -o "CPUs=.*ThreadsPerCore=[0-9]*"; umount /proc /sys') State=FUTURE/"
    slurm_conf SlurmctldParameters=enable_configless,cloud_reg_addrs
    options -F --conf-server=ctl
    boot
    within 10 unit_is active
    within 5 says 'f1 is registered with ctl'
    status_is_clear
    nothing_resident
}

@test "a login node with munge heals after its start has failed" {
    export UNIT=sackd
    cluster
    disable_unit "$NODE" slurmd
    enable_unit "$NODE" sackd
    echo SACKD_OPTIONS=--conf-server=ctl >"$NODE/etc/default/sackd"
    settings TimeoutSec=1
    new_key "$NODE"
    boot
    gives_up
    status_names munge-key-mismatch
    copy_key "$CTL" "$NODE"
    within 8 unit_is active
    on_node sinfo
    within 5 nothing_resident
    status_is_clear
    on_node slurmd-wait-ready check --unit=sackd --json | jq -e '.cause == null'
}

# bats test_tags=every-suite
@test "a controller on the node itself gets a credential, and a user on its port does not" {
    cluster
    edit_slurm_conf 's/^SlurmctldHost=.*/SlurmctldHost=node/'
    local_config
    disable_unit "$NODE" slurmd
    lab boot node
    on_node 'systemctl start munge slurmctld; systemctl start slurmd'
    within 10 verified
    sends_credential() { on_node 'strace -f -s 200 -e trace=sendto slurmd-wait-ready check 2>&1' | grep MUNGE; }
    sends_credential
    on_node 'systemctl stop slurmd slurmctld; runuser -u nobody -- dnsmasq --no-resolv --pid-file= --port=6817'
    says 'belongs to neither root nor slurm.*unverified'
    refute sends_credential
}
