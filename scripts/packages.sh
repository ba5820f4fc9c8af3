#!/bin/sh
# packages.sh GROUP...
#
# Installs the system packages that those groups lack: through apt where there is one, and
# elsewhere by saying what to install.
set -eu

# A probe is a command; lib:NAME, for a library that pkg-config knows; rt:NAME, for one of clang's
# runtimes; or font:NAME, for a font that ImageMagick knows. Commas join packages.
# group  probe            apt                   dnf                 pacman       brew
table='
build    make             make                  make                make         make
build    cc               gcc,libc6-dev         gcc                 gcc          llvm
build    pkg-config       pkg-config            pkgconf-pkg-config  pkgconf      pkgconf
build    lib:ncursesw     libncurses-dev        ncurses-devel       ncurses      ncurses
build    lib:libcjson     libcjson-dev          cjson-devel         cjson        cjson
build    lib:sqlite3      libsqlite3-dev        sqlite-devel        sqlite       sqlite
build    lib:yaml-0.1     libyaml-dev           libyaml-devel       libyaml      libyaml
build    lib:libutf8proc  libutf8proc-dev       utf8proc-devel      libutf8proc  utf8proc
build    lib:libpcre2-8   libpcre2-dev          pcre2-devel         pcre2        pcre2
build    lib:md4c         libmd4c-dev           md4c-devel          md4c         md4c
build    lib:libmd        libmd-dev             libmd-devel         libmd        libmd
build    lib:liboath      liboath-dev           liboath-devel       oath-toolkit oath-toolkit
build    lib:libqrencode  libqrencode-dev       qrencode-devel      qrencode     qrencode
build    lib:libcurl      libcurl4-openssl-dev  libcurl-devel       curl         curl
build    lib:libmicrohttpd libmicrohttpd-dev    libmicrohttpd-devel libmicrohttpd libmicrohttpd
test     lib:criterion    libcriterion-dev      -                   criterion    criterion
test     lib:vterm        libvterm-dev          libvterm-devel      libvterm     libvterm
test     openssl          openssl               openssl             openssl      openssl
lint     gcc              gcc                   gcc                 gcc          gcc
lint     clang            clang                 clang               clang        llvm
lint     clang-format     clang-format          clang-tools-extra   clang        llvm
lint     clang-tidy       clang-tidy            clang-tools-extra   clang        llvm
lint     shellcheck       shellcheck            ShellCheck          shellcheck   shellcheck
lint     mypy             mypy                  python3-mypy        mypy         mypy
python   python3          python3               python3             python       python
interop  ssh              openssh-client        openssh-clients     openssh      openssh
interop  /usr/sbin/sshd   openssh-server        openssh-server      openssh      openssh
interop  tmux             tmux                  tmux                tmux         tmux
interop  screen           screen                screen              screen       screen
interop  zsh              zsh                   zsh                 zsh          zsh
interop  fish             fish                  fish                fish         fish
interop  man              man-db                man-db              man-db       man-db
interop  dot              graphviz              graphviz            graphviz     graphviz
interop  git              git                   git                 git          git
interop  setpriv          util-linux            util-linux          util-linux   util-linux
interop  unshare          util-linux            util-linux          util-linux   util-linux
interop  /sbin/ip         iproute2              iproute             iproute2     iproute2mac
interop  bwrap            bubblewrap            bubblewrap          bubblewrap   -
interop  oathtool         oathtool              oathtool            oath-toolkit oath-toolkit
interop  zbarimg          zbar-tools            zbar                zbar         zbar
pictures tmux             tmux                  tmux                tmux         tmux
pictures convert          imagemagick           ImageMagick         imagemagick  imagemagick
pictures font:DejaVu-Sans-Mono-Oblique fonts-dejavu dejavu-sans-mono-fonts ttf-dejavu font-dejavu
deb      dpkg-shlibdeps   dpkg-dev              dpkg-dev            dpkg         dpkg
fuzz     clang            clang                 clang               clang        llvm
fuzz     rt:fuzzer        libclang-rt-dev       compiler-rt         compiler-rt  llvm
fuzz     llvm-symbolizer  llvm                  llvm                llvm         llvm
'
groups=" $* "

has() {
    command -v "$1" >/dev/null
}

present() {
    case $1 in
    lib:*) has pkg-config && pkg-config --exists "${1#lib:}" ;;
    rt:*) has clang && find "$(clang -print-resource-dir)/lib/" -name "libclang_rt.${1#rt:}*" \
        2>/dev/null | grep -q . ;;
    font:*) has convert && convert -list font | grep -q "Font: ${1#font:}$" ;;
    cc) compiler=${CC:-cc} && has "${compiler%% *}" ;;
    *) has "$1" ;;
    esac
}

missing_rows() {
    echo "$table" | while read -r group probe packages; do
        case $groups in
        *" ${group:-none} "*) present "$probe" || echo "${probe#*:} $packages" ;;
        esac
    done
}

# One column of the missing rows, on one line.
column() {
    echo "$missing" | awk -v n="$1" '$n != "-" { print $n }' | tr , '\n' | sort -u | paste -sd ' ' -
}

advise() {
    echo "Missing: $(column 1). Install with one of these, then run make again:"
    [ -z "$(column 3)" ] || echo "  sudo dnf install $(column 3)"
    echo "  sudo pacman -S --needed $(column 4)"
    echo "  brew install $(column 5)"
    echo "$missing" | awk '$3 == "-" { print "dnf has no " $1 ": build it from its source." }'
    echo "With brew, put the lib/pkgconfig folders of ncurses, sqlite and curl in PKG_CONFIG_PATH."
}

apt_get() {
    ${sudo:+"$sudo"} env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

missing=$(missing_rows)
[ -n "$missing" ] || exit 0
exec >&2

if ! has apt-get; then
    advise
    exit 1
fi

sudo=
if [ "$(id -u)" -ne 0 ]; then
    sudo=sudo
    if ! has sudo; then
        echo "Packages are missing and there is no sudo. As root: apt-get install $(column 2)"
        exit 1
    fi
fi

echo "Installing missing packages with ${sudo:+sudo }apt-get: $(column 2)"
# One broken source fails the update, though the others may have all that is needed.
apt_get update || echo "Going on with the package lists as they are."
# shellcheck disable=SC2046 # one word for each package
apt_get install -y --no-install-recommends $(column 2)

missing=$(missing_rows)
if [ -n "$missing" ]; then
    echo "Still missing after installing: $(column 1)"
    exit 1
fi
