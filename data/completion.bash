# shellcheck shell=bash
# Completion for slurmd-wait-ready(8).

_slurmd_wait_ready() {
    local current=$2 option=$3 verb='' word words
    local common='--unit= --format= --json --quiet --help'

    # Readline makes three words of --option=value.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $current == = ]]; then current=''; fi
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in wait | check | explain | validate) verb=$word ;; esac
    done

    case $option,$verb in
        --format,*) words='text quiet json prometheus' ;;
        --unit,check) words='slurmd sackd slurmctld' ;;
        --unit,*) words='slurmd sackd' ;;
        --timeout,*) words=infinity ;;
        *,validate) compopt -o default && return ;;
        *,explain) words=--help ;;
        *,check) words="--watch --ignore= $common" ;;
        *,wait) words="--registered --timeout= $common" ;;
        *) words="wait check explain validate --registered --timeout= $common --version" ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then compopt -o nospace; fi
}

complete -F _slurmd_wait_ready slurmd-wait-ready
