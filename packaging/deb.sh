#!/bin/sh
# deb.sh VERSION STAGE OUT LINK-FLAG...
#
# Turns the files installed under STAGE/debian/levi into a Debian package in the folder OUT.
set -eu
umask 022
export LC_ALL=C

version=$1 stage=$2 out=$3
shift 3
root=$stage/debian/levi
doc=$root/usr/share/doc/levi
maintainer="${DEBFULLNAME:-Leviathan} <${DEBEMAIL:-levi@leviathan.invalid}>"
architecture=$(dpkg --print-architecture)

# A tarball's files carry the time of its commit, so both give the same date.
if [ -z "${SOURCE_DATE_EPOCH-}" ] && [ -e .git ]; then
    SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
fi
export SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-$(stat -c %Y Makefile)}"

# The package that holds a library's file.
owner() {
    found=$(dpkg-query --search "*/$(${CC:-cc} -print-multiarch)/$1")
    echo "${found%%:*}"
}

strip --remove-section=.comment --remove-section=.note "$root/usr/bin/levi"

mv "$doc/LICENSE" "$doc/copyright"
linked=$(for flag; do case $flag in -l:*.a) owner "${flag#-l:}" ;; esac done)
built_using=
for package in $(echo "$linked" | sort -u); do
    source=$(dpkg-query --show --showformat '${source:Package} (= ${source:Version})' \
        "$package:$architecture")
    built_using=${built_using:+$built_using, }$source
    printf '\n\n==== levi includes code from %s, under these terms ====\n\n' "$source" |
        cat - "/usr/share/doc/$package/copyright" >>"$doc/copyright"
done

mv "$doc/CHANGELOG.md" "$doc/NEWS"
cat >"$doc/changelog" <<END
levi ($version) unstable; urgency=medium

  * Release $version. NEWS.gz lists the changes.

 -- $maintainer  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END
gzip -9n "$doc/NEWS" "$doc/changelog" "$root/usr/share/man/man1/levi.1"

# dpkg-shlibdeps wants a source package around it, and cannot see what is loaded by name.
mkdir "$root/DEBIAN"
printf 'Source: levi\n\nPackage: levi\nArchitecture: any\n' >"$stage/debian/control"
shared=$(cd "$stage" && dpkg-shlibdeps -O debian/levi/usr/bin/levi)
loaded=$(for stem in libcurl.so.4 md4c.so.0 liboath.so.0 libqrencode.so.4 libmicrohttpd.so.12; do
    printf '%s (>= %s), ' "$(owner "lib${stem#lib}")" "$(pkg-config --modversion "${stem%%.*}")"
done)

sed '/^Built-Using: $/d' >"$root/DEBIAN/control" <<END
Package: levi
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: ${shared#shlibs:Depends=}, ${loaded}ca-certificates
Recommends: bubblewrap
Built-Using: $built_using
Section: devel
Priority: optional
Description: terminal workbench for agents' instructions
 Edit the personas and rules that instruct AI agents, try the unsaved draft in
 a chat on the same screen, run trials against it, and export it for other
 programs. Made for use over SSH.
END
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

find "$root" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
dpkg-deb --root-owner-group -Zxz --build "$root" "$out/levi_${version}_$architecture.deb"
