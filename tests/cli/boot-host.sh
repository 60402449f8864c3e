# shellcheck shell=bash
# An emulated machine with a real ssh server and kexec, rebooted with KPTI off and on.
# shellcheck source=../machine.sh
. "$(dirname "$0")/../machine.sh"
start_machine

host=(--host box --ssh "ssh -F $WORK/ssh_config")

state() {
	on_machine 'cat /proc/cmdline /proc/version /sys/kernel/kexec_loaded; find /boot /root /tmp /var'
}

state >before
expect 0 syscost ab "${host[@]}" --reboot --quick --settle 0 --boot-timeout 200 --append pti=off \
	--append pti=on syscall/getpid -o ab.json
fits out
has out 'These times are emulated'
holds ab.json '.emulated and all(.sides[]; .emulated)'
holds ab.json '[.sides[].host.mitigations.kpti] == ["off", "on"]'
# Emulated, KPTI makes the call many times dearer, which no noise can hide.
holds ab.json '.comparisons[0] | .verdict == "slower" and .samples == 6'
[[ $(jq -r .host.boot ab.json.*.boots/*/* | sort -u | wc -l) == 12 ]] || fail "they share boots"
! grep -rwE 'box|127\.0\.0\.1|10\.0\.2\.15' ab.json* || fail "a name or an address is in the results"
expect 0 syscost run "${host[@]}" --quick syscall/getpid --format csv
has out 'emulated: direction only'
on_machine dmesg >messages
has messages 'EXT4-fs (nvme0n1): mounted'
lacks messages 'recovery complete'
state | diff before - || fail "the machine was not left as it was"

: >known_hosts
refused 'Host key verification failed' syscost host "${host[@]}"
