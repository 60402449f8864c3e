# shellcheck shell=bash
# Installs what is missing from the distribution. Sourced by quickstart and check.

missing_apt=() missing_dnf=()

have_header() {
	echo "#include <$1>" | "${CC:-cc}" -M -x c - >/dev/null 2>&1
}

have_program() {
	PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null
}

# need THING APT-PACKAGE DNF-PACKAGE, where THING is a program, a header or a path.
# The apt package may be FIRST|SECOND, for a distribution that lacks the first.
need() {
	case $1 in
	*.h) have_header "$1" && return ;;
	/*) [[ -e $1 ]] && return ;;
	*) have_program "$1" && return ;;
	esac
	missing_apt+=("$2") missing_dnf+=("$3")
}

as_root() {
	if ((EUID == 0)); then
		"$@"
	elif have_program sudo; then
		sudo "$@"
	else
		echo "There is no sudo here. As root, run: $*" >&2
		return 1
	fi
}

install_with_apt() {
	local package available=()

	echo "Installing with apt: ${missing_apt[*]%|*}" >&2
	if ((EUID == 0)) || have_program sudo; then
		as_root apt-get -qq update || echo "Going on with the package lists at hand." >&2
	fi
	for package in "${missing_apt[@]}"; do
		if [[ $package == *\|* ]] && ! apt-cache show "${package%|*}" >/dev/null 2>&1; then
			package=${package#*|}
		fi
		[[ ! $package ]] || available+=("${package%|*}")
	done
	((!${#available[@]})) || as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install -y --no-install-recommends "${available[@]}"
}

install_missing() {
	((${#missing_apt[@]})) || return 0
	if have_program apt-get; then
		install_with_apt >&2
	elif have_program dnf; then
		echo "Installing with dnf: ${missing_dnf[*]}" >&2
		as_root dnf -q install -y --setopt=strict=0 "${missing_dnf[@]}" >&2
	else
		echo "There is neither apt nor dnf here. Install the like of: ${missing_apt[*]%|*}" >&2
		return 1
	fi
}

need_build_tools() {
	need "${CC:-cc}" gcc gcc
	need stdio.h libc6-dev glibc-devel
	need make make make
	need cmake cmake cmake
	need jansson.h libjansson-dev jansson-devel
	need unistr.h libunistring-dev libunistring-devel
	need libcpuid/libcpuid.h 'libcpuid-dev|' libcpuid-devel # the build can do without
	need zlib.h zlib1g-dev zlib-devel
	need elfutils/libdw.h libdw-dev elfutils-devel
	need gnuplot gnuplot-nox gnuplot
}
