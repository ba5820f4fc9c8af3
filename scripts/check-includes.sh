#!/bin/sh
# Includes point one way, cli → panels → {tui, capabilities} → core, and only tui/ sees curses.
set -eu

status=0

# forbid FOLDER PATTERN REASON
forbid() {
    [ -d "$1" ] || return 0
    if grep -rnE --include='*.[ch]' "^[[:space:]]*#[[:space:]]*include[[:space:]]*($2)" "$1"; then
        echo "$1/: $3"
        status=1
    fi
}

# layer FOLDER FOLDERS_ABOVE_OR_BESIDE
layer() {
    forbid "$1" "[\"<]($2)/" "must not include from $2"
    forbid "$1" '"([^/]*"|.*\.\./|\./)' "write includes from the root of the tree"
    [ "$1" = tui ] || forbid "$1" '<(.*curses.*|term\.h|panel\.h)>' "only tui/ may include curses"
}

layer core 'tests|cli|panels|tui|capabilities'
layer capabilities 'tests|cli|panels|tui'
layer tui 'tests|cli|panels|capabilities'
layer panels 'tests|cli'
layer cli 'tests'

# A header would hand curses on to the layers above.
if [ -d tui ] && grep -rlE --include='*.h' '#[[:space:]]*include[[:space:]]*<.*curses' tui; then
    echo "tui/: include curses in .c files only"
    status=1
fi
exit "$status"
