# shellcheck shell=bash
# --host --reboot on a mock machine: what is booted, and what comes of it.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine

common=("${HOST[@]}" --quick --settle 0 --wrap mock-wrapper test/paced/plain)
ab=(syscost-test ab "${common[@]}")
run=(syscost-test run "${common[@]}" --rounds 1 --reboot -o runs/)

refused "would reboot faraway 13 times: by turns into 'pti=off' and 'pti=on'" "${ab[@]}" \
	--append pti=off --append pti=on -o night/
refused 'would reboot faraway' syscost attribute "${HOST[@]}"
[[ $(boots) == 1 && ! -e night ]] || fail "something was done without --reboot"

# shellcheck disable=SC2016 # it must not be expanded
odd='console=tty0 x="a $(touch pwned) '\''b" netconsole=@/,@192.0.2.9/'
expect 0 "${ab[@]}" --reboot --append pti=off --append "pti=on $odd" --label off --label on \
	--pairs 7 --seed 1 --latency --counters -o night/
fits out
has out 'From 7 pairs of boots'
has err '14 boots of faraway to go'
has err 'boot 2 of 14'
has err 's each, so about'
left_as_found
sed '1d; $d' machines/faraway/boots >measured
off="6.1.0-usual root=/dev/vda ip=192.0.2.7 console=ttyS0 syscost.boot=trial panic=10 pti=off -- single"
on="6.1.0-usual root=/dev/vda ip=192.0.2.7 syscost.boot=trial panic=10 pti=on $odd -- single"
[[ $(paste -d '|' - - <measured | sort -u) == "$(printf '%s\n' "$off|$on" "$on|$off" | sort)" ]] ||
	fail "these are not shuffled pairs: $(<measured)"
[[ $(sort -u machines/faraway/initrds) == usual ]] || fail "the initrd was not the machine's"
! grep -rE 'faraway|192\.0\.2' night || fail "a name or an address is in the results"
expect 0 syscost compare night --format json
holds out '.comparisons[0] | .verdict == "slower" and .samples == 7 and .ratio > 1.5'
holds out 'any(.metrics[]; .metric == "p50" and .samples == 7 and .verdict == "slower")'
# Other work that explains a good part of the change, as it may between boots.
jq '.sides[1].results[0].rounds[].waiting = 0.3' night/*.json >busy.json
expect 0 syscost compare busy.json --format json
holds out '.comparisons[0].verdict == "inconclusive"'
described night/*.json
expect 0 syscost compare night/*.boots/* --format json
holds out '.comparisons[0].samples == 7'
refused 'nothing to resume' "${ab[@]}" --reboot --resume -o night/

# Kernels from here and from there, and their initrds.
mkdir 'old one'
versioned_kernel 'old one/bzImage' 6.2.0-ours '#7 SMP'
versioned_kernel machines/faraway/boot/vmlinuz-6.3.0 6.3.0
echo installed >machines/faraway/boot/initramfs-6.3.0.img
echo ours >initrd
# booted RELEASE INITRD OPTION...
booted() {
	expect 0 "${run[@]}" --format json "${@:3}"
	holds out ".host.kernel.release == \"$1\" and .results[0].status == \"measured\""
	[[ $(tail -n 2 machines/faraway/initrds | head -n 1) == "$2" ]] || fail "$1 lacked $2"
	left_as_found
}
booted 6.2.0-ours usual --kernel 'old one/bzImage'
lacks out 'old one'
lacks out someone@builder
booted 6.2.0-ours ours --kernel 'old one/bzImage' --initrd initrd
booted 6.3.0 installed --kernel 6.3.0
booted 6.3.0 none --kernel /boot/vmlinuz-6.3.0 --initrd ''

# The user's own way to boot, which also brings the machine back.
# shellcheck disable=SC2016
by_hand='echo "$SYSCOST_SIDE" >>sides; mock-boot "$SYSCOST_HOST" "$SYSCOST_KERNEL" "$SYSCOST_CMDLINE"'
expect 0 "${run[@]}" --kernel 'old one/bzImage' --append pti=off --label mine --boot-with "$by_hand"
has out 'KPTI off'
[[ $(tr '\n' , <sides) == mine,, ]] || fail "the command was run for $(<sides)"
left_as_found
expect 1 "${run[@]}" --append pti=off --boot-with 'mock-reset faraway'
has err 'it came up with pti=auto in place of pti=off'
left_as_found

expect 1 "${run[@]}" --boot-with false
has err '--boot-with exited with status 1'
left_as_found

# Nothing but the initrd differs from what the machine had, which an EFI loader named.
efi='initrd=\a\initrd root=UUID=1 panic=-1'
mkdir machines/faraway/boot/a
echo efi >machines/faraway/boot/a/initrd
mock-boot faraway /boot/vmlinuz-6.1.0-usual "$efi"
expect 0 "${run[@]}" --initrd initrd
[[ $(tail -n 2 machines/faraway/initrds | xargs) == 'ours efi' ]] || fail "it was not brought back"
USUAL=$efi left_as_found
mock-reset faraway

before=$(boots)
refused 'no such file here, and no such bzImage there' "${run[@]}" --kernel 6.4.0
refused 'not an x86_64 Linux kernel' "${run[@]}" --kernel initrd
refused "--initrd 'absent'" "${run[@]}" --initrd absent
refused 'bytes too long' "${run[@]}" --append "$(printf 'x%.0s' {1..2048})"
mock-boot faraway /boot/vmlinuz-6.3.0 root=UUID=1
rm machines/faraway/boot/initramfs-6.3.0.img
refused 'its root takes an initrd' "${run[@]}"
mock-reset faraway
before=$((before + 2))
# The package was upgraded since the machine booted.
versioned_kernel machines/faraway/boot/vmlinuz-6.1.0-usual 6.1.0-usual '#2 SMP'
refused 'no image in its /boot is that of the running kernel' "${run[@]}" --kernel 6.3.0
cat /proc/sys/kernel/random/boot_id >machines/faraway/boot_id
refused 'the machine that syscost is running on' "${run[@]}" --kernel 6.3.0
[[ $(boots) == "$before" && -z $(find . -name pwned) ]] || fail "it was rebooted all the same"
left_as_found
