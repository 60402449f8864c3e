# shellcheck shell=bash
# An emulated machine with a real ssh server and kexec, rebooted with KPTI off and back.
# shellcheck source=../machine.sh
. "$(dirname "$0")/../machine.sh"
start_machine

host=(--host box --ssh "ssh -F $WORK/ssh_config")

state() {
	on_machine 'cat /proc/cmdline /proc/version /sys/kernel/kexec_loaded; find /boot /root /tmp /var'
}

state >before
# One boot and the way back show all that needs a real machine. reboot.sh has pairs, on a mock.
expect 0 syscost run "${host[@]}" --reboot --quick --settle 0 --boot-timeout 200 \
	--append pti=off syscall/getpid -o off.json
fits out
has out 'These times are emulated'
holds off.json '.emulated and .host.mitigations.kpti == "off"'
! grep -rwE 'box|127\.0\.0\.1|10\.0\.2\.15' off.json* || fail "a name or an address is in the results"
expect 0 syscost run "${host[@]}" --quick syscall/getpid --format csv -o on.json
has out 'emulated: direction only'
holds on.json '.host.mitigations.kpti == "on"'
# Emulated, KPTI makes the call many times dearer, which no noise can hide.
expect 0 syscost compare off.json on.json --format json
holds out '.comparisons[0].ratio > 2'
on_machine dmesg >messages
has messages 'EXT4-fs (nvme0n1): mounted'
lacks messages 'recovery complete'
state | diff before - || fail "the machine was not left as it was"

# A cgroup is made only where both controllers are handed down, and none stays.
in_cgroup=(syscost run "${host[@]}" --quick --rounds 1 --with cgroup syscall/getpid)
refused 'systemd-run --user --scope' "${in_cgroup[@]}"
on_machine 'mount -t cgroup2 none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir syscost-agent.99999 &&
	echo +memory +cpu >cgroup.subtree_control'
expect 0 "${in_cgroup[@]}"
[[ ! $(on_machine 'find /sys/fs/cgroup -mindepth 1 -type d') ]] || fail "a cgroup is left"

: >known_hosts
refused 'Host key verification failed' syscost host "${host[@]}"
