#!/usr/bin/env bats
# shellcheck disable=SC2016 # what is in single quotes is for the lab hosts to expand
# Each distinct shape that deployers give the unit, booted. tests/generator/ has one fixture for each deployer.

load common

own_unit() { printf '%s\n' "$@" '[Install]' WantedBy=multi-user.target >"$NODE/etc/systemd/system/slurmd.service"; }

env_file() {
    mkdir -p "$NODE/etc/sysconfig"
    printf '%s\n' "$@" >"$NODE/etc/sysconfig/slurmd"
}

upstream_unit() {
    own_unit '[Unit]' After=munge.service '[Service]' EnvironmentFile=-/etc/sysconfig/slurmd \
        'ExecReload=/bin/kill -HUP $MAINPID' KillMode=process Delegate=yes "$@"
}

works() {
    boot
    serves
    verified
    stays_tracked
}

# A copy of Slurm whose compiled-in configuration is elsewhere, as after ./configure --prefix=/opt/s
prefixed_slurm() {
    local library=("$NODE"/usr/lib/*/slurm-wlm/libslurmfull.so)
    mkdir -p "$NODE"/opt/s/{sbin,etc}
    cp "$NODE/usr/sbin/slurmd-wlm" "$NODE/opt/s/sbin/slurmd"
    LC_ALL=C sed -i 's|/etc/slurm/slurm.conf\x00|/opt/s/etc/slurm.conf\x00|' "${library[0]}"
    cp "$CTL"/etc/slurm/*.conf "$NODE/opt/s/etc/"
}

# bats test_tags=every-suite
@test "upstream up to 20.02: forking, with a PID file" {
    cluster
    local_config
    upstream_unit Type=forking PIDFile=/var/run/slurmd.pid 'ExecStart=/usr/sbin/slurmd $SLURMD_OPTIONS'
    works
}

# bats test_tags=every-suite
@test "a PID file in the unit that slurmd does not write" {
    cluster
    edit_slurm_conf 's|^SlurmdPidFile=.*|SlurmdPidFile=/run/elsewhere.pid|'
    local_config
    upstream_unit Type=simple PIDFile=/run/slurmd.pid 'ExecStart=/usr/sbin/slurmd -D'
    works
}

# bats test_tags=every-suite
@test "ParallelCluster and DeepOps: Slurm under a prefix, with its own default configuration" {
    cluster
    prefixed_slurm
    env_file "SLURMD_OPTIONS='-N node'"
    upstream_unit Type=simple 'ExecStart=/opt/s/sbin/slurmd -D $SLURMD_OPTIONS' '[Unit]' ConditionPathExists=/opt/s/etc/slurm.conf
    boot
    serves
    verified
    says 'Read /opt/s/etc/slurm.conf'
}

@test "ParallelCluster: the program and the configuration on a late mount" {
    cluster
    prefixed_slurm
    mv "$NODE/opt/s" "$NODE/srv/s"
    printf '%s\n' '[Mount]' What=/srv/s Where=/opt/s Options=bind >"$NODE/etc/systemd/system/opt-s.mount"
    upstream_unit 'ExecStart=/opt/s/sbin/slurmd -D -s' '[Unit]' ConditionPathExists=/opt/s/etc/slurm.conf
    boot
    held mount-missing
    on_node systemctl start opt-s.mount
    serves
}

@test "GCP: a quoted list with port ranges, and a condition of the site's" {
    cluster
    slurm_conf SlurmctldPort=6820-6830
    echo "SLURMD_OPTIONS='--conf-server=\"ctl:6820-6830\",\"other:6820-6830\"'" >"$NODE/etc/default/slurmd"
    override "$NODE" slurmd '[Service]' 'ExecCondition=/bin/test ! -e /run/skip'
    works
    on_node 'touch /run/skip; systemctl start slurmd'
    unit_is inactive
    nothing_resident
}

@test "CycleCloud: requirements, Restart=always, and an option file of the slurm user" {
    cluster
    local_config
    echo 'SLURMD_OPTIONS=-b -N node' >"$NODE/etc/default/slurmd"
    chroot "$NODE" sh -c 'chown slurm /etc/default/slurmd; chmod 700 /etc/default/slurmd'
    override "$NODE" slurmd '[Unit]' Requires=munge.service RequiresMountsFor=/srv '[Service]' Restart=always
    works
}

# bats test_tags=every-suite
@test "StackHPC and OpenHPC: --conf-server with a bare space" {
    cluster
    env_file 'SLURMD_OPTIONS=--conf-server 192.0.2.1'
    upstream_unit Type=simple 'ExecStart=/usr/sbin/slurmd -D $SLURMD_OPTIONS'
    works
}

@test "Charmed HPC: a dynamic node with a quoted --conf and no munge" {
    cluster
    auth_slurm
    edit_slurm_conf /^NodeName=/d
    slurm_conf MaxNodeCount=8 SelectType=select/cons_tres TreeWidth=65533
    echo "SLURMD_OPTIONS=\"-Z --conf 'Feature=a Weight=2' --conf-server ctl:6817,other:6817\"" >"$NODE/etc/default/slurmd"
    rm "$NODE"/usr/sbin/munged "$NODE"/{etc,usr/lib}/systemd/system/munge.service
    boot
    serves
    verified
}

# bats test_tags=every-suite
@test "BiBiGrid: a condition of the site's stays in force" {
    cluster
    configless
    override "$NODE" slurmd '[Unit]' ConditionPathExists=/run/configured
    booted
    on_node systemctl start slurmd
    unit_is inactive
    on_node 'touch /run/configured; systemctl start slurmd'
    serves
}

@test "Magic Castle: a disabled unit stays stopped" {
    cluster_by_hand
    booted
    sleep 1
    unit_is inactive
    nothing_resident
}

@test "Niflheim: options through Environment=" {
    cluster
    rm -f "$NODE/etc/default/slurmd"
    override "$NODE" slurmd '[Service]' 'Environment="SLURMD_OPTIONS=-M --conf-server ctl"'
    works
}

# bats test_tags=every-suite
@test "NixOS: a forking wrapper that is itself called slurmd" {
    cluster
    mkdir -p "$NODE/nix/etc"
    cp "$CTL"/etc/slurm/*.conf "$NODE/nix/etc/"
    script "$NODE" /nix/bin/slurmd 'export SLURM_CONF=/nix/etc/slurm.conf' 'exec /usr/sbin/slurmd "$@"'
    upstream_unit Type=forking PIDFile=/run/slurmd.pid ExecStart=/nix/bin/slurmd
    boot
    serves
    verified
    status_is_clear
    [[ $(unit Type) == forking ]]
    on_node systemctl stop slurmd
    within 3 no_slurmd
    diagnosed warn wrapper-script
}

# bats test_tags=every-suite
@test "a wrapper that stays as the parent of slurmd" {
    cluster
    script "$NODE" /usr/local/bin/run-slurmd '/usr/sbin/slurmd -D --conf-server=ctl' 'echo done'
    upstream_unit ExecStart=/usr/local/bin/run-slurmd
    works
}

@test "a wrapper whose slurmd forks and dies fails the start" {
    cluster_by_hand
    echo NoSuchKeyword=1 >>"$NODE/etc/slurm/slurm.conf"
    exec_start '/bin/sh -c slurmd' Type=simple
    booted
    run on_node timeout 10 systemctl start slurmd
    ((status == 1))
}

@test "a wrapper whose slurmd dies for lack of munge heals" {
    cluster
    local_config
    exec_start '/usr/bin/env slurmd --systemd'
    mv "$NODE/etc/munge/munge.key" "$NODE/root/"
    boot
    gives_up
    unit StatusText | grep -q 'munge.key does not exist'
    on_node mv /root/munge.key /etc/munge/
    serves 10
}
