# Completion for ndfc-host. Commands and flags are read from its --help.

_ndfc_host() {
    local program=$1 current=$2 previous=$3 word help words command=()
    COMPREPLY=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == -* || ${#command[@]} == 2 ]] && break
        command+=("$word")
    done
    help=$("${program/#\~/$HOME}" help "${command[@]}" 2>/dev/null) || return 0

    # After a flag that takes a value: its choices, or else file names.
    if [[ $previous == --* && $help =~ \ \ "$previous"\ ([^[:space:]]+) ]]; then
        [[ ${BASH_REMATCH[1]} == *'|'* ]] || return 0
        words=${BASH_REMATCH[1]//|/ }
    elif [[ $current == -* ]]; then
        words=$(sed -n '/^Flags:/,$s/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
    elif ((COMP_CWORD == ${#command[@]} + 1)); then
        words=$(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\( [a-z-]\+\)\?\).*/\1/p' <<<"$help" |
            awk -v place="$COMP_CWORD" '!seen[$place]++ {print $place}')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}

complete -o default -F _ndfc_host ndfc-host
