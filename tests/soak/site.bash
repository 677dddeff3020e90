# shellcheck shell=bash
# The hosts of a site that plan.bash chose, and how its slurmd is started.

SOAK=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# A limit on every command, since any of them may run into a fault.
on() { timeout -k 1 30 lab on "$@"; }

site_shape() {
    local slurmd="/usr/sbin/slurmd \$SLURMD_OPTIONS" lines
    case $SHAPE in
        stock) return ;;
        notify-daemon) lines=(Type=notify "ExecStart=$slurmd") ;;
        simple-daemon) lines=(Type=simple "ExecStart=$slurmd") ;;
        notify-foreground) lines=(Type=notify "ExecStart=$slurmd -D") ;;
        forking) lines=(Type=forking PIDFile=/run/wrong.pid "ExecStart=$slurmd") ;;
        wrapper)
            printf '#!/bin/sh\nexec %s -D\n' "$slurmd" | install /dev/stdin "$NODE/usr/local/bin/start-node"
            lines=(Type=simple ExecStart=/usr/local/bin/start-node '[Unit]' ConditionPathExists=)
            ;;
    esac
    override "$NODE" slurmd '[Service]' ExecStart= "${lines[@]}"
}

site_backup() {
    local state=var/lib/slurm/slurmctld
    OTHER=$(host other "$SUITE" 3)
    copy_key "$CTL" "$OTHER"
    edit_slurm_conf '/^SlurmctldHost=/a SlurmctldHost=other'
    local_config "$OTHER"
    mount --bind "$CTL/$state" "$OTHER/$state"
    enable_unit "$OTHER" slurmctld
    [[ $SOURCE == local || $SUITE == bullseye ]] || options --conf-server=ctl,other
}

# The lab's hosts share this machine's clock, so only the node's daemons see a step.
# ASan's allocator must not read the clock, or it deadlocks with faketime's start-up.
site_faketime() {
    local name
    echo +0 >"$NODE/clock"
    for name in munge slurmd slurmd-wait-ready-watch@; do
        mkdir -p "$NODE/etc/systemd/system/$name.service.d"
        printf '%s\n' '[Service]' \
            "Environment=LD_PRELOAD=/usr/lib/$HOSTTYPE-linux-gnu/faketime/libfaketimeMT.so.1" \
            'Environment=FAKETIME_TIMESTAMP_FILE=/clock FAKETIME_NO_CACHE=1 FAKETIME_DISABLE_SHM=1' \
            'Environment=DONT_FAKE_MONOTONIC=1 NO_FAKE_STAT=1' \
            'Environment=ASAN_OPTIONS=allocator_release_to_os_interval_ms=-1' \
            >"$NODE/etc/systemd/system/$name.service.d/clock.conf"
    done
}

# Leaves the controllers running and the node off.
site_build() {
    cluster || return
    slurm_conf JobRequeue=0 SchedulerParameters=batch_sched_delay=0
    slurm_conf SlurmctldTimeout=20 # slurmd sleeps for half of it when only a standby answers
    settings TimeoutSec=2

    # slurmd can hang as it starts or ends, and then only these limits help.
    printf '%s\n' DefaultTimeoutStartSec=40 DefaultTimeoutStopSec=20 >>"$NODE/etc/systemd/system.conf"
    site_shape
    [[ $SOURCE == local ]] || configless
    [[ $EXTRA == plain ]] || "site_$EXTRA"
    [[ $SOURCE == configless ]] || local_config
    cp "$CTL/etc/slurm/slurm.conf" "$NODE/root/"
    install "$SOAK/strike" "$NODE/usr/bin/"
    sed -i '/ctl\|other/d' "$NODE/etc/hosts"
    echo 'nameserver 192.0.2.1' >"$NODE/etc/resolv.conf"

    # The network comes up at our word, which gives a boot a moment to count from.
    printf '%s\n' '[Unit]' 'Before=network-online.target munge.service' ConditionPathExists=/network \
        '[Service]' Type=oneshot 'ExecStart=/bin/cat /network' >"$NODE/etc/systemd/system/late-network.service"
    ln -s ../late-network.service "$NODE/etc/systemd/system/multi-user.target.wants/"

    lab boot ctl && on ctl dnsmasq --no-resolv --local=/#/ && eventually 60 on ctl sinfo || return
    [[ $EXTRA != backup ]] || lab boot other
}

prepare_boot() {
    lab halt node
    mkfifo "$NODE/network"
    lab boot node
}

begin_boot() {
    on node 'echo >/network'
    rm -f "$NODE/network"
}

prepare_restart() {
    on node true 2>/dev/null || { lab boot node && await_invariants; } || return
    on node systemctl reset-failed # the start limit must not count earlier runs
}

# A request that meets a daemon-reexec is refused.
begin_restart() { eventually 30 on node systemctl restart --no-block slurmd; }
