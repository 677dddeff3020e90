# shellcheck shell=bash
# What must hold once the faults have cleared, judged without asking the product.

# Long enough for a busy machine, and for slurmd's own pauses between attempts to register.
PATIENCE=${SOAK_PATIENCE:-100}

# eventually SECONDS COMMAND...: like `within`, but ever less often, to leave the processor to the hosts
eventually() {
    local end=$((SECONDS + $1)) gap=50
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < end)) || return 1
        pause $gap
        gap=$((gap < 1000 ? gap * 3 / 2 : gap))
    done
}

node_record() { on ctl SLURM_TIME_FORMAT=%s scontrol --oneliner show node node; }

slurmd_start_time() {
    on node SLURM_CONF=/root/slurm.conf SLURM_TIME_FORMAT=%s scontrol show slurmd | sed -n 's/^Boot time *= //p'
}

# Notes when the slurmd that is to be replaced started, and lets that second pass.
registration_note() {
    replaced=$(node_record | grep -oP 'SlurmdStartTime=\K\S+') || return
    [[ $replaced != "$EPOCHSECONDS" ]] || sleep 1
}

# The controller knows of the slurmd that runs now, and would give it work. slurmd reads the clock once
# for itself and once for the controller, so the two may be a second apart.
is_registered() {
    local started
    started=$(slurmd_start_time)
    [[ $started && $(node_record) =~ \ State=(IDLE|ALLOCATED|MIXED)\ .*SlurmdStartTime=([0-9]+) ]] &&
        [[ ${BASH_REMATCH[2]} != "${replaced:-}" ]] && ((BASH_REMATCH[2] >= started - 1))
}

# Prints the first invariant that is broken.
invariants_hold() {
    if ! unit_is active; then
        echo "the unit is not active"
    elif ! one_tracked_slurmd; then
        echo "there is not exactly one slurmd, the unit's main process"
    elif ! is_registered; then
        echo "the node is not registered"
    elif ! nothing_resident >/dev/null; then
        echo "a process of ours is left"
    else
        return 0
    fi
    return 1
}

await_invariants() { eventually "$PATIENCE" invariants_hold || invariants_hold; }

job_begin() { on node 'rm -f /tmp/{started,go,done}' && start_long_job; }

job_survived() {
    on node touch /tmp/go
    eventually "$PATIENCE" on ctl "scontrol show job $JOB | grep -E 'JobState=(COMPLETED|FAILED|NODE_FAIL|CANCELLED)'"
    on node test -e /tmp/done && on ctl "scontrol show job $JOB | grep -q JobState=COMPLETED"
}

runs_a_job() { [[ $(on ctl srun -w node uname -s) == Linux ]]; }
