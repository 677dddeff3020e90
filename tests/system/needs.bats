#!/usr/bin/env bats
# What else a node waits for, and the settings for rolling out, beyond those in sites.bats.

load common

# The controller has been asking for it in vain. After its last ARP probe it would refuse the address for a second.
add_address() {
    ip -n "$LAB_ID-node" address add "$1/24" dev eth0
    ip -n "$LAB_ID-ctl" neighbour flush all
}

# bats test_tags=every-suite
@test "the node is found by NodeHostname, by a host list, and by an alias" {
    cluster
    edit_slurm_conf 's/^NodeName=.*/NodeName=a,node,c NodeHostname=r1n[08-10] NodeAddr=192.0.2.9,192.0.2.2,192.0.2.8 CPUs=1/'
    configless
    echo dhcp-7 >"$NODE/etc/hostname"
    boot
    held node-unknown
    echo '192.0.2.2 dhcp-7.lab dhcp-7 r1n09' >>"$NODE/etc/hosts"
    serves
}

# bats test_tags=every-suite
@test "an address that comes late" {
    cluster
    local_config
    ip -n "$LAB_ID-node" address flush eth0
    boot
    held interface-down
    add_address 192.0.2.2
    serves
}

@test "NoInAddrAny waits for the host's own address" {
    cluster
    slurm_conf CommunicationParameters=NoInAddrAny
    local_config
    sed -i 's/.* node$/192.0.2.22 node/' "$NODE/etc/hosts" "$CTL/etc/hosts"
    boot
    held interface-down
    add_address 192.0.2.22
    serves
    verified
}

# bats test_tags=every-suite
@test "the parent of the spool directory holds; those of the log and PID files do not" {
    cluster
    slurm_conf SlurmdSpoolDir=/local/%h SlurmdLogFile=/none/log SlurmdPidFile=/none/pid
    configless
    boot
    held directory-missing
    on_node mkdir /local
    serves
    status_names directory-missing
}

@test "a fetched configuration that includes a local file holds nothing on a guess" {
    cluster
    edit_slurm_conf 's|^NodeName=.*|Include /etc/nodes.conf|'
    echo 'NodeName=node CPUs=1' | tee "$CTL/etc/nodes.conf" >"$NODE/etc/nodes.conf"
    configless
    boot
    serves
    verified
    says 'node is registered'
}

@test "Interface= waits for link, carrier and address" {
    cluster
    local_config
    settings Interface=fast0
    boot
    held interface-down
    ip -n "$LAB_ID-node" link add fast0 type veth peer name peer0
    within 3 journal_has 'fast0 does not exist'
    says 'fast0 is down'
    ip -n "$LAB_ID-node" link set fast0 up
    says 'fast0 has no carrier'
    ip -n "$LAB_ID-node" link set peer0 up
    within 3 says 'fast0 has no address'
    no_slurmd
    ip -n "$LAB_ID-node" address add 198.51.100.2/24 dev fast0
    serves
}

# The lab has no InfiniBand, so this is the kernel's directory rebuilt by hand.
@test "Interface= waits for an InfiniBand port in a simulated sysfs" {
    cluster_by_hand
    settings Interface=mlx5_0:1
    booted
    local port=/sys/class/infiniband/mlx5_0/ports/1
    on_node "mount -t tmpfs none /sys/class; mkdir -p $port; echo '2: INIT' >$port/state; systemctl start --no-block slurmd"
    held interface-down
    unit StatusText | grep -q INIT
    on_node "echo '4: ACTIVE' >$port/state"
    serves
}

@test "a Command= that takes longer than two seconds passes in the end" {
    cluster
    local_config
    settings 'Command=/bin/sleep 3'
    boot
    within 5 status_names command-failed
    serves 10
}

# bats test_tags=every-suite
@test "URL= on the /readyz of a real controller" {
    only_on forky
    cluster
    local_config
    settings URL=http://ctl:6817/readyz
    disable_unit "$CTL" slurmctld
    boot
    held url-failed
    lab on ctl systemctl start slurmctld
    serves 10
    says 'readyz answers 204'
}

@test "URL= without libcurl warns and holds nothing" {
    cluster
    local_config
    settings URL=http://ctl:1/
    rm "$NODE"/usr/lib/*/libcurl*
    boot
    warned unverified
    serves
}

@test "Warn= and Ignore=" {
    cluster
    local_config
    settings Path=/none Mount=/srv Warn=path-missing Ignore=mount-missing
    boot
    serves
    warned path-missing
    refute journal_has mount-missing
    diagnosed warn path-missing
    says '^skip +mount +Ignore='
}

@test "observe mode leaves the unit's shape, munge and failures alone" {
    cluster
    configless
    settings Mode=observe
    new_key "$NODE"
    disable_unit "$NODE" slurmd
    booted
    copy_key "$CTL" "$NODE"
    local munged
    munged=$(UNIT=munge unit MainPID)
    on_node systemctl start --no-block slurmd
    within 5 journal_has 'Warning: .*munge-key-stale'
    within 5 on_node pgrep -x slurmd
    sleep 2
    [[ $(UNIT=munge unit MainPID) == "$munged" && -z $(unit OnFailure) ]]
}

@test "the kernel command line beats the settings" {
    cluster_by_hand
    settings Mode=enforce Path=/none
    booted
    on_node 'echo quiet slurmd_wait_ready=off >/run/cmdline; mount --bind /run/cmdline /proc/cmdline'
    on_node timeout 5 systemctl start slurmd
    on_node systemctl daemon-reload
    [[ -z $(unit DropInPaths) ]]
}

# bats test_tags=every-suite
@test "TimeoutSec= far above the unit's start timeout, across a daemon-reload" {
    only_on bullseye trixie
    cluster
    local_config
    settings TimeoutSec=1h Path=/run/go
    override "$NODE" slurmd '[Service]' TimeoutStartSec=2
    boot
    held path-missing
    sleep 2
    on_node systemctl daemon-reload
    sleep 1
    unit_is activating
    on_node touch /run/go
    serves
}

@test "a spool directory on a read-only file system holds slurmd, whether it exists or not" {
    cluster
    edit_slurm_conf 's|^SlurmdSpoolDir=.*|SlurmdSpoolDir=/mnt/d|'
    local_config
    disable_unit "$NODE" slurmd
    booted
    on_node mount -t tmpfs -o ro none /mnt
    diagnosed fail directory-missing
    on_node 'mount -o remount,rw /mnt; mkdir /mnt/d; mount -o remount,ro /mnt'
    refute on_node timeout 10 slurmd -D
    on_node systemctl start --no-block slurmd
    held directory-missing
    on_node mount -o remount,rw /mnt
    serves
    on_node systemd-run --wait -p ProtectSystem=strict slurmd-wait-ready check
}

# bats test_tags=every-suite
@test "a dynamic node's port is the one in --conf" {
    only_on trixie forky
    cluster
    edit_slurm_conf /^NodeName=/d
    slurm_conf MaxNodeCount=8 SelectType=select/cons_tres TreeWidth=65533
    options "-Z --conf-server ctl --conf 'Feature=x port=7001'"
    disable_unit "$NODE" slurmd
    booted
    on_node dnsmasq --no-resolv --port=6818
    on_node systemctl start slurmd
    serves
    says 'Port 7001'
}
