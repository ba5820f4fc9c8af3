# Completion for levi in fish. The program works out the candidates.

function __levi_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    command -q -- $program; or return
    set -l answer (command $program __complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case files
            # What fish offers for a command that it does not know is files.
            complete -C "__levi_no_such_command $typed"
        case folders
            complete -C "__levi_no_such_command $typed" | string match -e -r '/$'
        case words
            string join \n -- $answer[2..]
    end
end

complete -c levi -f -a '(__levi_complete)'
