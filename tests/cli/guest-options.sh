# shellcheck shell=bash
# From options to QEMU's command line and to the result, with a mock QEMU.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_mock_qemu

run=(syscost run --quick --rounds 1 syscall/getpid --kernel bzImage)
ab=(syscost ab --quick --accel tcg syscall/getpid)

# What followed this option of QEMU's, each time.
after() {
	awk -v option="$1" 'wanted { print } { wanted = $0 == option }' qemu.arguments
}

expect 0 "${ab[@]}" --kernel bzImage --append pti=off --append pti=on -o ab.json
fits out
has out "emulated"
has out "KPTI off on"
lacks err "came up the same"
holds ab.json '.emulated and all(.sides[]; .emulated and .side.accel == "tcg")'
holds ab.json '[.sides[] | .label, .side.append, .host.mitigations.kpti]
	== ["pti=off", "pti=off", "off", "pti=on", "pti=on", "on"]'
holds ab.json '.comparisons[0] | .verdict == "slower" and (.ratio - 223 / 123 | fabs) < 1e-6'
[[ $(wc -l <qemu.pids) == 12 ]] || fail "6 pairs are not 12 boots"
[[ $(after -accel) == tcg && $(after -nic) == none && -z $(after -drive) ]] || fail "wrong machine"
for format in markdown csv; do
	expect 0 syscost show ab.json --format $format
	has out "emulated"
done
no_mock_left

# A guest is stopped while another has its turn.
expect 0 "${ab[@]}" --kernel bzImage --append mock.watch
[[ $(sort -u others) == T ]] || fail "the other guest was in the states $(sort -u others)"
lacks err "came up the same"

expect 0 "${ab[@]}" --kernel bzImage --append pti=of --append pti=on
has err "in pti=on: it came up the same as 'pti=of' although their arguments differ"
expect 0 "${run[@]}" --accel tcg --append 'pti=off mock.kpti-stuck'
has err "booted with pti=off, but KPTI is on"
has err "vCPUs could not be pinned"

# Sides are called by the part of the path that differs, and no path is saved.
mkdir -p old/boot 'new,-x y/boot'
cp bzImage old/boot
cp bzImage 'new,-x y/boot'
expect 0 "${ab[@]}" --kernel "$WORK/old/boot/bzImage" --kernel 'new,-x y/boot/bzImage' -o two.json
holds two.json '[.sides[].label] == ["old", "new,-x y"]'
has err "came up the same as 'old'"
lacks two.json "$WORK"
holds two.json "all(.sides[]; .command ==
	\"syscost ab --quick --accel tcg --kernel PATH/bzImage --kernel PATH2/bzImage syscall/getpid\")"

# The user's text reaches QEMU as text, or not at all.
mkdir 'a,readonly=on'
# shellcheck disable=SC2016 # it must not be expanded
append='a,b "c d" $(touch pwned); -net user'
expect 0 "${run[@]}" fs/create-fsync --accel tcg --append "$append" --dir 'a,readonly=on' \
	--memory 1.5G --vcpus 3 --qemu-cpu EPYC,+x --qemu-args "-machine q35 -name 'x y'" \
	--copies all --format json
[[ $(after -append) == *" $append" && ! -e pwned ]] || fail "--append was mangled"
[[ $(after -m) == 1536M && $(after -smp) == 3,* && $(after -cpu) == EPYC,+x* ]] || fail "wrong size"
[[ $(tail -n 4 qemu.arguments) == $'-machine\nq35\n-name\nx y' ]] || fail "--qemu-args was mangled"
holds out '.results[0].copies == 3'
lacks qemu.arguments readonly
if have mke2fs; then
	[[ $(after -drive) == *file=/proc/self/fd/* ]] || fail "file benchmarks got no disk"
fi
[[ -z $(ls -A 'a,readonly=on') ]] || fail "a disk image is left"

: >qemu.pids
refused "--append is for a guest" syscost ab --append pti=off --append pti=on
refused "--accel takes kvm or tcg" "${run[@]}" --accel xen
refused "--wrap cannot go with --kernel" "${run[@]}" --accel tcg --wrap env
refused "takes --append once" "${run[@]}" --append a --append b
refused "--kernel is given 2 times and --append 3" "${ab[@]}" --kernel{,}=bzImage --append={a,b,c}
refused "too long" "${run[@]}" --accel tcg --append "$(printf '%02000d' 0)"
refused "--qemu-args" "${run[@]}" --accel tcg --qemu-args "'open"
refused "a CPU of its own" "${run[@]}" --cpu "$(first_cpu)" --vcpus 2
for size in 0 1 -1G 2T lots nan ''; do
	refused "--memory takes" "${run[@]}" --accel tcg --memory "$size"
done
for count in 0 256 2x ''; do
	refused "--vcpus takes" "${run[@]}" --accel tcg --vcpus "$count"
done

mkfifo fifo
: >empty
head -c 3000 bzImage >short
cp bzImage narrow
put narrow 0x236 '\x00'
refused "No such file" "${ab[@]}" --kernel absent
refused "not a regular file" "${ab[@]}" --kernel old
refused "not a regular file" "${ab[@]}" --kernel fifo
refused "it is empty" "${ab[@]}" --kernel empty
refused "truncated: it has 3000 of its 5120 bytes" "${ab[@]}" --kernel short
refused "32-bit" "${ab[@]}" --kernel narrow
refused "not an x86_64 Linux kernel" "${ab[@]}" --kernel bzImage --kernel ab.json
refused "not an x86_64 Linux kernel" "${ab[@]}" --kernel bin/syscost
refused "CONFIG_PVH" "${ab[@]}" --kernel bin/syscost-static
refused "install qemu-system-x86" env PATH=/nowhere bin/syscost run --accel tcg --kernel bzImage
[[ ! -s qemu.pids ]] || fail "QEMU was started for a command that was refused"

# KVM is the default. The mock opens no device, and /dev is one of the test's own.
with_dev() {
	unshare -rm sh -c "mount -t tmpfs none /dev && touch /dev/null $1 && exec \"\$@\"" sh "${@:2}"
}

if with_dev '' true 2>/dev/null; then
	refused "there is no /dev/kvm" with_dev '' "${run[@]}"
	has err "--accel tcg"
	expect 0 with_dev /dev/kvm "${run[@]}" --format json
	[[ $(after -accel) == kvm && $(after -cpu) == host,migratable=off ]] ||
		fail "KVM is not the default"
	lacks qemu.arguments tcg
	lacks qemu.arguments tsc=
	holds out '.emulated == false and .side.accel == "kvm"'
	if [[ -f /sys/devices/system/cpu/vulnerabilities/spectre_v2 ]]; then
		has err "the guest's mitigations are not its host's:"
		has err "spectre_v2 is 'Mitigation: Some' against '$(</sys/devices/system/cpu/vulnerabilities/spectre_v2)'"
	fi
	expect 0 unshare -rm sh -c 'echo 99 >load && mount --bind load /proc/loadavg && exec "$@"' sh \
		"${run[@]}" --accel tcg
	has err "on the machine under the guest, the load average is 99.0"
else
	leave_out "there are no user and mount namespaces"
	[[ -e /dev/kvm ]] || refused "there is no /dev/kvm" "${run[@]}"
fi

expect 0 "${run[@]}" --accel tcg --append 'srbds=off gather_data_sampling=off'
has err "a guest cannot switch GDS, SRBDS; --host"

# Red Hat's QEMU has another name, and no NVMe.
mkdir red-hat
mv bin/qemu-system-x86_64 red-hat/qemu-kvm
for program in bash grep; do ln -s "$(command -v $program)" red-hat; done
expect 0 env PATH="$WORK/red-hat" bin/syscost "${run[@]:1}" fs/create-fsync --accel tcg
[[ $(after -device) == virtio-blk-pci,* ]] || fail "its disks are $(after -device)"

# A static program from another build is not booted.
mv red-hat/qemu-kvm bin/qemu-system-x86_64
truncate -s -2 bin/syscost-static
expect 0 "${run[@]}" --accel tcg
has err 'syscost-static is from another build of syscost, and is not used'
