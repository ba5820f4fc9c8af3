# Completion for levi in bash. The program works out the candidates, and quotes them.
# shellcheck shell=bash

_levi() {
    local -a answer
    mapfile -t answer < <("${1/#\~\//$HOME/}" __complete-bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
    COMPREPLY=("${answer[@]:1}")
    case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
}

complete -F _levi levi
