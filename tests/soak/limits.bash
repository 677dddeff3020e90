# shellcheck shell=bash
# What Slurm cannot recover from, however slurmd is started. Each prints the reason if it finds the
# evidence, and fails otherwise.

backup_was_cut_short() { [[ $EXTRA == backup ]] && grep -q 'Old state possible' "$OTHER/var/log/slurm/slurmctld.log"; }

slurm_kept_node_out() {
    if [[ $SUITE == forky ]] && unit_is active && one_tracked_slurmd &&
        (($(slurmd_start_time) + 0 > EPOCHSECONDS)) && ! is_registered; then
        echo "slurmd waits for a clock that was stepped back before it tries to register again"
    elif backup_was_cut_short && unit_is active && one_tracked_slurmd && ! is_registered && runs_a_job; then
        echo "the primary controller came back before the backup had saved its state, and has an old registration"
    else
        return 1
    fi
}

slurm_lost_job() {
    backup_was_cut_short &&
        grep -q "Purged files for defunct batch JobId=$JOB\$" "$CTL/var/log/slurm/slurmctld.log" &&
        echo "the primary controller came back before the backup had saved its state, and forgot the job"
}
