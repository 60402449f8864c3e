# shellcheck shell=bash
# What is refused before a mock machine is first rebooted.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine
machine=machines/faraway
run=(syscost run "${HOST[@]}" --reboot --quick --rounds 1 --settle 0 syscall/getpid)

# unbooted MESSAGE COMMAND...
unbooted() {
	local before

	before=$(boots)
	refused "$@"
	[[ $(boots) == "$before" ]] || fail "it was rebooted first"
}

unbooted 'kexec cannot switch dis_ucode_ldr' "${run[@]}" --append dis_ucode_ldr
sed -i 's/GenuineIntel/AuthenticAMD/; /^flags/s/$/ ibrs_enhanced/' $machine/cpuinfo
mock-reset faraway
for switch in mitigations=off nospectre_v2 spectre_v2=retpoline; do
	unbooted "kexec cannot switch $switch, since this CPU's Automatic IBRS" "${run[@]}" --append $switch
	has err --boot-with
done
unbooted 'Automatic IBRS' syscost attribute "${HOST[@]}" --reboot --quick
expect 0 "${run[@]}" --append 'mitigations=auto pti=off'
expect 1 "${run[@]}" --append mock.no-ibrs
has err "differs from the machine's own in Automatic IBRS"
left_as_found
# shellcheck disable=SC2016
expect 0 "${run[@]}" --append mitigations=off --boot-with 'mock-boot "$SYSCOST_HOST" "$SYSCOST_KERNEL" "$SYSCOST_CMDLINE"'

# Its root's file system becomes a module.
root=$(awk '$2 == "/" { type = $3 } END { print type }' /proc/mounts)
mkdir -p "$machine/module/$root" tree/arch/x86/boot
touch "$machine/module/$root/initstate"
versioned_kernel tree/arch/x86/boot/bzImage 6.2.0-ours
unbooted "need the modules $root, and it has no /lib/modules/6.2.0-ours" "${run[@]}" --kernel tree/arch/x86/boot/bzImage
echo "kernel/fs/$root.ko" >tree/modules.builtin
expect 0 "${run[@]}" --kernel tree/arch/x86/boot/bzImage

rm $machine/boot/initrd.img-*
mock-boot faraway /boot/vmlinuz-6.1.0-usual root=PARTUUID=1
unbooted 'its root takes an initrd' "${run[@]}"
rm -r "${machine:?}/module/$root"
expect 0 "${run[@]}"
for line in root=/dev/md0 root=/dev/vg/root quiet; do
	mock-boot faraway /boot/vmlinuz-6.1.0-usual $line
	unbooted 'its root takes an initrd' "${run[@]}"
done

mkdir $machine/boot/grub
# shellcheck disable=SC2016
export SYSCOST_HOST=faraway SYSCOST_SIDE=a SYSCOST_KERNEL=/boot/vmlinuz-6.1.0-usual SYSCOST_INITRD='' SYSCOST_CMDLINE='a=$b'
printf '#!/bin/sh\nexit 1\n' >machines/bin/sudo
rm machines/bin/reboot
printf '#!/bin/sh\ntouch rebooted\n' >machines/bin/reboot
chmod +x machines/bin/{sudo,reboot}
printf 'diskfilter\nmdraid1x\n' >$machine/abstraction
expect 1 "$SYSCOST_SOURCE/scripts/boot-with-grub" mock-ssh
has err '/boot is on diskfilter mdraid1x'
[[ ! -e $machine/rebooted && ! -e $machine/boot/grub/custom.cfg ]] || fail "it went on"
: >$machine/abstraction
expect 0 "$SYSCOST_SOURCE/scripts/boot-with-grub" mock-ssh
has $machine/boot/grub/custom.cfg 'set fallback=0 menuentry syscost {'
# shellcheck disable=SC2016
has $machine/boot/grub/custom.cfg 'linux "/vmlinuz-6.1.0-usual" a=\$b'
[[ -e $machine/rebooted ]] || fail "it was not rebooted"
