# shellcheck shell=bash
# The faults. Each sets in, lasts $length milliseconds and clears; it fails if it could not set in.
# None of them, and no repair here, starts slurmd.

pause() { sleep "$1e-3"; }
last() { pause "$length"; }

# during HOST BREAK MEND
during() {
    on "$1" "$2" || return
    last
    on "$1" "$3" || true
}

restart_munge() { on node 'systemctl reset-failed munge; systemctl restart munge'; }

# A FUSE mount whose server, this shell, never answers.
mount_hangs() {
    local fuse
    exec {fuse}<>/dev/fuse
    during node "mount -ic -t fuse -o fd=$fuse,rootmode=40000,user_id=0,group_id=0,allow_other hung $1" \
        "umount -icl $1"
}

clock_steps() {
    echo "$1" >"$NODE/clock.new" && mv "$NODE/clock"{.new,}
    last
    echo +0 >"$NODE/clock.new" && mv "$NODE/clock"{.new,}
}

fault() {
    local length=$2
    case $1 in
        munge-killed) during node 'pkill -KILL -x munged' 'systemctl start munge' ;;
        munge-stopped) during node 'systemctl stop munge' 'systemctl start munge' ;;
        munge-frozen) during node 'pkill -STOP -x munged' 'pkill -CONT -x munged' ;;
        munge-rekeyed)
            new_key "$NODE" && restart_munge
            last
            copy_key "$CTL" "$NODE" && restart_munge
            ;;
        controller-stopped) during ctl 'systemctl stop slurmctld' 'systemctl start slurmctld' ;;
        controller-frozen) during ctl 'pkill -STOP -x slurmctld' 'pkill -CONT -x slurmctld' ;;
        controller-cut-off)
            during ctl "nft 'add table ip cut; add chain ip cut off { type filter hook input priority 0; };
                add rule ip cut off ip saddr 192.0.2.2 meta l4proto tcp drop'" 'nft delete table ip cut'
            ;;
        controller-failed-over) on other scontrol takeover && during ctl true 'systemctl restart slurmctld' ;;
        dns-silent) during ctl 'pkill -STOP -x dnsmasq' 'pkill -CONT -x dnsmasq' ;;
        config-mount-hung) mount_hangs /etc/slurm ;;
        spool-mount-hung) mount_hangs /var/lib/slurm/slurmd ;;
        run-full)
            during node 'mount -o remount,size=8M /run && ! cat /dev/zero >/run/filler' \
                'rm /run/filler; mount -o remount,size=1G /run'
            ;;
        clock-ahead) clock_steps +900 ;;
        clock-behind) clock_steps -900 ;;
        daemon-reload | daemon-reexec) on node systemctl "$1" ;;
        reconfigure) on ctl scontrol reconfigure ;;
        unit-reload) on node systemctl reload --no-block slurmd ;;
        power-cut)
            lab halt node
            rm -f "$NODE/network"
            last
            lab boot node
            ;;
        *-killed) on node strike KILL "${1%-*}" "$length" ;;
        *-crashed) on node "strike SEGV ${1%-*} $length" ;;
    esac
}

# One fault can defeat the clearing of another, as when munged is started on a full /run.
faults_mend() {
    eventually "$PATIENCE" on node 'systemctl reset-failed munge; systemctl start munge' &&
        eventually "$PATIENCE" on ctl 'systemctl reset-failed slurmctld; systemctl start slurmctld'
}

# faults_play COMMAND: run COMMAND amid $FAULTS, and print the kinds that did not set in
faults_play() {
    local lead=200 entry kind moment length
    (pause $lead && echo "$(date +%T.%3N) $1" && "$1") >&2 &
    for entry in "${FAULTS[@]}"; do
        IFS=@+ read -r kind moment length <<<"$entry"
        {
            pause $((lead + moment))
            echo "$(date +%T.%3N) $kind sets in" >&2
            fault "$kind" "$length" >&2 || echo "$kind"
            echo "$(date +%T.%3N) $kind is over" >&2
        } &
    done
    wait
}
