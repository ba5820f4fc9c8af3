#compdef levi
# Completion for levi in zsh. The program works out the candidates.

local -a answer values
local line
answer=("${(@f)$(${(Q)words[1]/#\~\//$HOME/} __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")

case $answer[1] in
files) compset -P 1 '--*='; _files ;;
folders) compset -P 1 '--*='; _files -/ ;;
*)
    # _describe reads VALUE:DESCRIPTION, and takes one level of backslashes from each.
    for line in "${(@)answer[2,-1]}"; do
        line=${${line//\\/\\\\}//:/\\:}
        values+=("${${line%$'\t'}/$'\t'/:}")
    done
    _describe levi values
    ;;
esac
