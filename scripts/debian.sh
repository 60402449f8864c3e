# shellcheck shell=bash
# Debian's packages of any release, unpacked into .cache/ and never installed. They come from the
# mirror that this machine uses, or else from $DEBIAN_MIRROR.
set -euo pipefail
shopt -s inherit_errexit

cache=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.cache
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# use_suites SUITE...: makes $work and enters it. There, debian_apt sees these suites and no others.
use_suites() {
	local mirror suite

	command -v apt-get >/dev/null || die "there is no apt here"
	[[ -f $keyring ]] || die "install debian-archive-keyring"
	# shellcheck disable=SC2016 # the variable is apt's
	mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
	[[ $mirror ]] || die "apt knows no mirror of Debian; run 'apt-get update', or set DEBIAN_MIRROR"
	mkdir -p "$cache/lists/partial"
	work=$(mktemp -d "$cache/fetch.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	for suite; do
		echo "deb [signed-by=$keyring target=Packages] $mirror $suite main"
	done >sources.list
	debian_apt get -qq --no-list-cleanup update >&2 || die "cannot get the lists of $*"
}

# debian_apt get|cache ARGUMENT...
debian_apt() {
	"apt-$1" -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
		-o Dir::State::Lists="$cache/lists" -o Dir::State::Status=/dev/null \
		-o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# unpack PACKAGE...: into ./all
unpack() {
	local file

	echo "Fetching $1" >&2
	debian_apt get -qq download "$@" >&2 || die "cannot download $*"
	for file in *.deb; do
		dpkg-deb -x "$file" all
		rm "$file"
	done
}

# library_packages PACKAGE...
library_packages() {
	debian_apt cache depends --recurse --important "$@" | grep -E '^(lib|zlib)[^:]*$'
}

# copy_program NAME DIRECTORY: from ./all to bin/ there, with its loader in lib64/ and its libraries
# in lib/. The loader that was fetched knows which of the fetched libraries it needs.
copy_program() {
	local program loader

	program=$(find all -type f -path "*bin/$1" -print -quit)
	loader=$(find all -type f -name ld-linux-x86-64.so.2 -print -quit)
	mkdir -p "$2"/{bin,lib,lib64}
	cp "$program" "$2/bin"
	cp "$loader" "$2/lib64"
	"$loader" --inhibit-cache --list \
		--library-path all/lib/x86_64-linux-gnu:all/usr/lib/x86_64-linux-gnu "$program" |
		awk '$2 == "=>" && $3 ~ /^all/ && $1 !~ /ld-linux/ { print $3 }' |
		xargs cp -t "$2/lib"
}

# wrap_program NAME DIRECTORY [ASSIGNMENTS [OPTIONS]]: makes path/NAME there, which starts the copied
# program with its own loader. The last two are shell text, in which $tree is the directory.
wrap_program() {
	mkdir "$2/path"
	cat >"$2/path/$1" <<-EOF
		#!/bin/sh
		tree=\${0%/*}/..
		${3:-} exec "\$tree/lib64/ld-linux-x86-64.so.2" --library-path "\$tree/lib" "\$tree/bin/$1" ${4:-} "\$@"
	EOF
	chmod +x "$2/path/$1"
}
