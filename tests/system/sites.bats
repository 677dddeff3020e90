#!/usr/bin/env bats
# The ways real sites set Slurm up, and what else a node has to wait for.

load common

## Finding the controller

# bats test_tags=every-suite
@test "dns srv with late dns" {
    only_on trixie forky
    cluster
    printf 'search lab\nnameserver 192.0.2.1\n' >"$NODE/etc/resolv.conf"
    sed -i /ctl/d "$NODE/etc/hosts"
    boot
    held 'config-missing|controller-unresolved'
    lab on ctl dnsmasq --no-resolv --no-hosts --local=/lab/ --host-record=ctl.lab,192.0.2.1 \
        --srv-host=_slurmctld._tcp.lab,ctl.lab,6817
    serves
}

@test "first controller is down" {
    only_on bookworm trixie forky
    cluster
    host other "$SUITE" 3 >/dev/null
    options --conf-server=other,ctl
    boot
    serves 40
}

# bats test_tags=every-suite
@test "port range and address in parentheses" {
    cluster
    edit_slurm_conf 's/^SlurmctldHost=.*/SlurmctldHost=ctl(192.0.2.1)/'
    slurm_conf SlurmctldPort=6820-6829 SlurmdPort=7001
    local_config
    sed -i /ctl/d "$NODE/etc/hosts"
    settings Hold=munge-key-mismatch
    new_key "$NODE"
    boot
    held munge-key-mismatch
    copy_key "$CTL" "$NODE"
    lab on node systemctl restart munge
    serves
    verified
}

# bats test_tags=every-suite
@test "node older than controller" {
    only_on trixie
    cluster forky
    configless
    boot
    serves
    verified
}

# bats test_tags=every-suite
@test "node newer than controller" {
    only_on forky
    cluster trixie
    configless
    boot
    held version-mismatch
}

## Other kinds of node

# bats test_tags=every-suite
@test "auth slurm" {
    only_on trixie forky
    cluster
    auth_slurm
    configless
    head -c 256 /dev/urandom >"$NODE/etc/slurm/slurm.key"
    boot
    held slurm-key-mismatch
    cat "$CTL/etc/slurm/slurm.key" >"$NODE/etc/slurm/slurm.key"
    serves
    verified
}

# bats test_tags=every-suite
@test "dynamic node" {
    only_on bookworm trixie forky
    cluster
    edit_slurm_conf /^NodeName=/d
    slurm_conf MaxNodeCount=8 SelectType=select/cons_tres TreeWidth=65533
    options -Z --conf-server ctl --conf Feature=lab
    boot
    serves
    verified
}

# bats test_tags=every-suite
@test "login node with sackd" {
    only_on trixie forky
    export UNIT=sackd
    cluster
    auth_slurm
    disable_unit "$NODE" slurmd
    disable_unit "$CTL" slurmctld
    enable_unit "$NODE" sackd
    echo SACKD_OPTIONS=--conf-server=ctl >"$NODE/etc/default/sackd"
    boot
    held controller-unreachable
    lab on ctl systemctl start slurmctld
    within 5 unit_is active || fail "sackd is not active: $(state)"
    lab on node sinfo || fail "client commands do not work"
}

## What the node itself needs

# bats test_tags=every-suite
@test "config on a late mount" {
    cluster
    mkdir -p "$NODE"/{srv/share/etc,opt/slurm}
    cp "$CTL"/etc/slurm/*.conf "$NODE/srv/share/etc/"
    echo '/srv/share /opt/slurm none bind,noauto 0 0' >>"$NODE/etc/fstab"
    printf '%s\n' '[Unit]' After=munge.service ConditionPathExists=/opt/slurm/etc/slurm.conf \
        '[Service]' Type=simple KillMode=process Delegate=yes \
        'ExecStart=/usr/sbin/slurmd -D -f /opt/slurm/etc/slurm.conf -N node' \
        >"$NODE/etc/systemd/system/slurmd.service"
    boot
    held 'mount-missing|config-missing'
    lab on node mount /opt/slurm
    serves
}

@test "hostname set late" {
    cluster
    configless
    echo unnamed >"$NODE/etc/hostname"
    boot
    held node-unknown
    lab on node hostname node
    serves
}

@test "slurm user resolves late" {
    cluster
    configless
    cp "$NODE/etc/passwd" "$NODE/root/passwd"
    sed -i /^slurm:/d "$NODE/etc/passwd"
    rm -f "$NODE"/usr/lib/sysusers.d/slurm*
    boot
    held user-unknown
    lab on node cp /root/passwd /etc/passwd
    serves
}

# bats test_tags=every-suite
@test "gpu device appears late" {
    cluster
    edit_slurm_conf 's/^NodeName=node.*/& Gres=gpu:2/'
    slurm_conf GresTypes=gpu SelectType=select/cons_tres SelectTypeParameters=CR_CPU
    echo 'NodeName=node Name=gpu File=/dev/accel[0-1]' >"$CTL/etc/slurm/gres.conf"
    configless
    boot
    held device-missing
    lab on node 'cp -a /dev/null /dev/accel0; cp -a /dev/zero /dev/accel1'
    serves
}

## The site's own gates

site_gate() {
    cluster
    configless
    settings "$1"
    printf '%s\n' '[Socket]' ListenStream=8080 Accept=yes >"$CTL/etc/systemd/system/web.socket"
    printf '%s\n' '[Service]' StandardInput=socket \
        'ExecStart=sed -u -e "/^\r$/!d" -e "s|.*|HTTP/1.0 204 No Content\r\\n\r|" -e q' \
        >"$CTL/etc/systemd/system/web@.service"
    mkdir "$NODE/scratch"
    boot
    held "$2"
    lab on "$3" "$4"
    serves
}

@test "gate on path" {
    site_gate Path=/run/provisioned path-missing node 'touch /run/provisioned'
}

@test "gate on mount" {
    site_gate Mount=/scratch mount-missing node 'mount -t tmpfs none /scratch'
}

@test "gate on command" {
    site_gate 'Command=/usr/bin/test -e /run/ok' command-failed node 'touch /run/ok'
}

# bats test_tags=every-suite
@test "gate on url" {
    site_gate URL=http://ctl:8080/ready url-failed ctl 'systemctl start web.socket'
}

## Rolling out carefully

@test "observe mode reports and holds nothing" {
    cluster
    local_config
    settings Mode=observe Path=/never-there
    boot
    serves
    lab on node journalctl -u slurmd | grep -q path-missing || fail "nothing was reported"
}

@test "off mode leaves the unit as shipped" {
    cluster
    local_config
    settings Mode=off
    boot
    serves
    [[ -z $(unit DropInPaths) ]] || fail "drop-ins remain: $(unit DropInPaths)"
}

@test "removal leaves slurmd running" {
    cluster
    local_config
    boot
    serves
    local before
    before=$(unit MainPID)
    lab on node 'dpkg-query -W slurmd-wait-ready && apt-get -qqy purge "slurmd-wait-ready*"'
    [[ $(unit MainPID) == "$before" ]] || fail "removal disturbed slurmd"
    lab on node systemctl restart slurmd || fail "slurmd does not restart after removal"
    serves
}
