# shellcheck shell=sh
# All that syscost asks of the other machine's shell. It is read from standard input, with $dir set
# to the directory of ours there.
# shellcheck disable=SC2154

# It leads a syscost with another --host-dir to ours.
pointer=/dev/shm/syscost-host

boot_id() {
	read -r boot </proc/sys/kernel/random/boot_id && echo "$boot"
}

identify() {
	[ ! -t 0 ] || refuse "ssh gave it a terminal, which garbles files; use --ssh 'ssh -T'" || return
	[ "$(uname -sm)" = 'Linux x86_64' ] || refuse "it runs $(uname -sm), not Linux x86_64" || return
	boot_id && cat /proc/sys/kernel/osrelease /proc/sys/kernel/version /proc/cmdline
}

refuse() {
	echo "$*"
	return 1
}

write_claim() {
	echo "$1 $2 $(boot_id) $$" >"$dir/claim"
}

# claim TOKEN KIND MARK. A claim that is not "lasting" ends with its shell. The mark is the argument
# that a kernel on trial is booted with.
# shellcheck disable=SC3013,SC3067 # every shell has -ef and -O
claim() (
	umask 022
	rebooting="another syscost is rebooting it, or broke off. --resume finishes that run; to give"
	rebooting="$rebooting it up, reboot the machine and remove $dir there"
	[ "$2" = lasting ] || ! grep -qF "$3" /proc/cmdline || refuse "$rebooting" || exit
	[ ! -e "$pointer/claim" ] || [ "$pointer" -ef "$dir" ] ||
		refuse "another syscost has it, in the directory that $pointer leads to" || exit
	[ -d "$dir" ] || mkdir "$dir" || exit
	[ -O "$dir" ] && [ ! -h "$dir" ] ||
		refuse "$dir is another user's, whose syscost may be at work" || exit
	if ! (set -C && write_claim "$@") 2>/dev/null; then
		read -r token kind its_boot pid <"$dir/claim"
		if [ "$token" != "$1" ]; then
			[ "$kind" != lasting ] || refuse "$rebooting" || exit
			[ "$its_boot" != "$(boot_id)" ] || [ ! -d "/proc/$pid" ] ||
				refuse "another syscost is measuring there" || exit
			rm -rf "$dir" && mkdir "$dir" || exit
		fi
		write_claim "$@" || exit
	fi
	{ rm -f "$pointer" && ln -s "$dir" "$pointer"; } 2>/dev/null || true
)

remove_files() {
	rm -f "$pointer" 2>/dev/null
	rm -rf "$dir"
}

remove_on_exit() {
	trap remove_files EXIT
	trap exit HUP INT PIPE TERM
}

# keep TOKEN
keep() {
	write_claim "$1" lasting && trap - EXIT && sync
}

# receive NAME SIZE PROMPT. After a failure the rest of the file would be read as commands.
receive() {
	[ ! -f "$dir/$1" ] || return 0
	echo "$3"
	head -c "$2" >"$dir/part" && [ "$(wc -c <"$dir/part")" -eq "$2" ] &&
		chmod 755 "$dir/part" && sync && mv "$dir/part" "$dir/$1" || exit
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		PATH=$PATH:/usr/sbin:/sbin "$@"
	else
		sudo -n env "PATH=$PATH:/usr/sbin:/sbin" "$@"
	fi
}

check_kexec() {
	as_root true || refuse "rebooting it takes root or 'sudo -n'" || return
	as_root sh -c 'command -v kexec' ||
		refuse "it has no kexec; install kexec-tools there, or use --boot-with"
}

# head_of FILE BYTES. Some distributions let only root read a kernel.
head_of() {
	[ -f "$1" ] && { head -c "$2" "$1" || as_root head -c "$2" "$1"; } 2>/dev/null
}

first_of() {
	for path; do
		[ ! -e "$path" ] || { printf %s "$path" && return; }
	done
	return 1
}

# The loadable modules that drive this device of sysfs, those above it, and those that it is made of.
modules_of() (
	at=$(readlink -f "$1")
	while [ "${at#/sys/devices/}" != "$at" ]; do
		[ ! -e "$at/driver/module" ] || if_loadable "$(basename "$(readlink "$at/driver/module")")"
		at=${at%/*}
	done
	for part in "$1"/slaves/* "$1"/lower_*; do
		[ ! -e "$part" ] || modules_of "$part"
	done
)

if_loadable() {
	[ ! -e "/sys/module/$1/initstate" ] || echo "$1"
}

root_modules() {
	while read -r _ _ device _ point rest; do
		[ "$point" = / ] || continue
		rest=${rest#* - }
		if_loadable "${rest%% *}"
		modules_of "/sys/dev/block/$device"
	done </proc/self/mountinfo
}

# Without these it would not answer.
vital_modules() {
	root_modules
	for link in /sys/class/net/*; do
		! grep -qsx up "$link/operstate" || modules_of "$link"
	done
}

# "on" or "off" on a CPU that has AMD's form of enhanced IBRS, and otherwise nothing.
automatic_ibrs() {
	grep -qE 'AuthenticAMD|HygonGenuine' /proc/cpuinfo || return 0
	if grep -qs 'Automatic IBRS' /sys/devices/system/cpu/vulnerabilities/spectre_v2; then
		echo on
	elif grep -qw ibrs_enhanced /proc/cpuinfo; then
		echo off
	fi
}

# An interrupted connection leaves its kexec running, which would have the last word.
await_loading() {
	left=30
	while [ -e "$dir/loading" ] && [ $((left -= 1)) -ge 0 ]; do sleep 1; done
}

# load_kernel IMAGE INITRD COMMAND-LINE. Lockdown allows only the first way, old kernels only the
# second.
load_kernel() (
	await_loading
	trap 'rm -f "$dir/loading"' EXIT
	trap '' HUP PIPE TERM
	: >"$dir/loading"
	set -- "$1" "--command-line=$3" ${2:+"--initrd=$2"}
	said=$({ as_root kexec -s -l "$@" || as_root kexec -l "$@"; } 2>&1) || refuse "$said"
)

unload_kernel() {
	await_loading
	as_root kexec -s -u || as_root kexec -u
}

# The mount points of disks that can be written to, the root last.
written_mounts() {
	awk '$1 ~ /^\/dev\// && $4 ~ /^rw/ && !seen[$1]++ { list = $2 "\n" list }
		END { printf "%s", list }' /proc/mounts
}

start_kernel() {
	if [ -d /run/systemd/system ]; then
		as_root systemctl kexec
		return
	fi
	# A disk with a file open for writing cannot be made read-only, but frozen it is as clean.
	# All in one shell of root's: once a disk is frozen, sudo may wait for ever to write its log.
	# shellcheck disable=SC2016
	as_root sh -c '
		each() {
			printf "%s\n" "$mounts" | while read -r point; do
				point=$(printf %b "$point")
				[ -z "$point" ] || $1 "$point" || $2 "$point"
			done >/dev/null 2>&1
		}
		mounts=$1
		trap "" HUP PIPE
		sync
		each "mount -o remount,ro" "fsfreeze --freeze"
		said=$(kexec -e 2>&1)
		status=$?
		each "fsfreeze --unfreeze" "mount -o remount,rw"
		echo "$said"
		exit $status' sh "$(written_mounts)"
}

reset_machine() {
	as_root reboot
}

# end_boot FUNCTION. It may fail when nobody is listening any more. A signal means that it worked.
end_boot() {
	rm -f "$dir/failure"
	(said=$("$1" 2>&1) || [ $? -ge 128 ] || echo "$said" >"$dir/failure")
	check_ending
}

check_ending() {
	[ ! -f "$dir/failure" ] || refuse "it would not reboot: $(cat "$dir/failure")"
}

# await_services SECONDS SIGN-OF-LIFE
await_services() {
	left=$1
	while [ -d /run/systemd/system ] && [ "$left" -gt 0 ]; do
		case $(systemctl is-system-running 2>/dev/null) in
		initializing | starting) echo "$2" && sleep 1 ;;
		*) break ;;
		esac
		left=$((left - 1))
	done
}
