# shellcheck shell=bash
# What Slurm cannot recover from, however slurmd is started. Each prints the reason if it finds the
# evidence, and fails otherwise.

slurm_kept_node_out() {
    if [[ $SUITE == forky ]] && unit_is active && one_tracked_slurmd &&
        (($(slurmd_start_time) + 0 > EPOCHSECONDS)) && ! is_registered; then
        echo "slurmd waits for a clock that was stepped back before it tries to register again"
    else
        return 1
    fi
}

slurm_lost_job() {
    [[ $EXTRA == backup ]] && grep -q 'Old state possible' "$OTHER/var/log/slurm/slurmctld.log" &&
        grep -q "Purged files for defunct batch JobId=$JOB\$" "$CTL/var/log/slurm/slurmctld.log" &&
        echo "the primary controller came back before the backup had saved its state, and forgot the job"
}
