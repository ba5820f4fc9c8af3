#!/bin/sh
# libraries.sh PACKAGE...
#
# Prints the flags that link these pkg-config packages, with the system's archive in place of
# each shared library that has one. Binding them at run time is a quarter of the HUD's start.
set -eu

for flag in $(pkg-config --static --libs "$@"); do
    case $flag in
    -lc | -lm | -ldl | -lpthread) echo "$flag" ;;
    # Debian's SQLite names zlib, which only its shell uses, and does not install it.
    -lz) [ "$(${CC:-cc} -print-file-name=libz.so)" = libz.so ] || echo "$flag" ;;
    -l*)
        archive=$(${CC:-cc} -print-file-name="lib${flag#-l}.a")
        if [ -f "$archive" ]; then echo "-l:lib${flag#-l}.a"; else echo "$flag"; fi
        ;;
    *) echo "$flag" ;;
    esac
done
