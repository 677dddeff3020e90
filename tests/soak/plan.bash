# shellcheck shell=bash
# shellcheck disable=SC2034
# What a seed stands for. Nothing here touches a host.

# Consecutive seeds share a site, so that its hosts can be used again.
SEEDS_PER_SITE=5

# Bash's own RANDOM gives other numbers in other versions.
dice_seed() { dice=$((16#$(sha256sum <<<"$*" | head -c 7))); }

# roll VARIABLE LEAST MOST
roll() {
    dice=$(((dice * 1103515245 + 12345) % 2 ** 31))
    printf -v "$1" %d $(($2 + (dice >> 8) % ($3 - $2 + 1)))
}

# pick VARIABLE CHOICE...
pick() {
    local index
    roll index 2 $#
    printf -v "$1" %s "${!index}"
}

# roll_among VARIABLE "LEAST MOST"...
roll_among() {
    local range
    pick range "${@:2}"
    roll "$1" "${range% *}" "${range#* }"
}

# plan_site SEED SUITE...: sets SUITE, SOURCE, SHAPE and EXTRA
plan_site() {
    local site=$(($1 / SEEDS_PER_SITE)) suites=("${@:2}")
    dice_seed site "$site"
    SUITE=${suites[site % ${#suites[@]}]}
    pick SOURCE configless local
    pick SHAPE stock stock notify-daemon simple-daemon notify-foreground forking wrapper
    pick EXTRA plain plain backup faketime
}

# plan_fault KIND: adds KIND@MOMENT+LENGTH, in milliseconds from the start, to FAULTS
plan_fault() {
    local kind=$1 moment length
    roll_among moment '-200 0' '0 40' '0 40' '0 100' '0 100' '100 400' '400 2500'
    roll_among length '0 100' '100 1000' '100 1000' '1000 2000' '3000 7000'
    if [[ $kind == own-process ]]; then
        local victim signal
        pick victim gate ready worker worker stopped watch watch "${OWN_EXTRA[@]}"
        pick signal killed crashed
        kind=$victim-$signal
        case $victim in
            stopped | watch) # these have work only after a start that went wrong
                FAULTS+=(munge-rekeyed@-200+5000)
                roll moment 0 4000
                [[ $victim == watch ]] || moment=-100
                length=4000
                ;;
            *) roll moment -100 20 && length=1500 ;;
        esac
    fi
    FAULTS+=("$kind@$moment+$length")
}

# plan_run SEED: sets ACTION, WITH_JOB and FAULTS, for the site that plan_site chose
plan_run() {
    local count kind chosen=' ' kinds=(
        munge-killed munge-stopped munge-frozen munge-rekeyed
        controller-stopped controller-frozen controller-cut-off dns-silent
        config-mount-hung run-full daemon-reload daemon-reexec reconfigure unit-reload
        own-process own-process own-process own-process power-cut
    )
    dice_seed run "$1"
    pick ACTION boot restart restart
    pick WITH_JOB job no-job
    [[ $ACTION == restart ]] || WITH_JOB=no-job

    # slurmd finds its running jobs through the spool directory.
    [[ $WITH_JOB == job ]] || kinds+=(spool-mount-hung)
    case $EXTRA in
        backup) kinds+=(controller-failed-over{,,,,}) ;;
        faketime) kinds+=(clock-ahead{,,} clock-behind{,,}) ;;
    esac
    OWN_EXTRA=()
    [[ $SUITE != bullseye && $SUITE != bookworm || $SHAPE == wrapper ]] || OWN_EXTRA+=(condition)
    [[ $SHAPE != simple-daemon && $SHAPE != forking ]] || OWN_EXTRA+=(exec confirm)

    FAULTS=()
    pick count 1 2 2 3
    while ((count > 0)); do
        pick kind "${kinds[@]}"
        [[ $chosen != *" $kind "* ]] || continue
        chosen+="$kind "
        count=$((count - 1))
        plan_fault "$kind"
    done
}
