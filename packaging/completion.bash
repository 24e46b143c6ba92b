# shellcheck shell=bash
# Completes tuskscope and tuskscope-cli from their own help.

_tuskscope() {
    local word command=("$1") help words
    help=$("$1" --help)
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word =~ ^[a-z][a-z-]*$ && ${help#*Subcommands:} == *$'\n  '"$word "* ]]; then
            command+=("$word")
            help=$("${command[@]}" --help)
        fi
    done

    if [[ $3 =~ ^--[a-z-]+$ ]] && words=$(grep -E -- "^  (-.,)?$3 " <<<"$help" | grep -oP '\{\K[^}]+'); then
        words=${words//,/ }
    elif [[ $2 == -* ]]; then
        words=$(grep -oP '^  (-.,)?\K--[a-z-]+' <<<"$help")
    else
        words=$(sed -n '/^Subcommands:/,$s/^  \([a-z-]\+\).*/\1/p' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _tuskscope tuskscope tuskscope-cli
