# shellcheck shell=bash
# In place of guests.sh, for the tests of --host with mock machines.
# shellcheck source=guests.sh
. "$(dirname "${BASH_SOURCE[0]}")/guests.sh"

USUAL='BOOT_IMAGE=/vmlinuz-6.1.0-usual root=/dev/vda ip=192.0.2.7 pti=auto console=ttyS0 -- single'
# shellcheck disable=SC2016 # it must not be expanded
THERE=$WORK/'it'\''s $(touch pwned) there'
# shellcheck disable=SC2034
HOST=(--host faraway --ssh mock-ssh --host-dir "$THERE")

# versioned_kernel FILE RELEASE [BUILD]
versioned_kernel() {
	fake_kernel "$1"
	put "$1" 0x20e '\x00\x02'
	put "$1" 0x400 "$2 (someone@builder) ${3:-#1 SMP}"
}

mock_machine() {
	mkdir -p "machines/$1"/{boot,module,shm,vulnerabilities}
	sed 's/ ibrs_enhanced//' /proc/cpuinfo >"machines/$1/cpuinfo"
	versioned_kernel "machines/$1/boot/vmlinuz-6.1.0-usual" 6.1.0-usual
	echo usual >"machines/$1/boot/initrd.img-6.1.0-usual"
	echo "$USUAL" >"machines/$1/usual"
	mock-reset "$1"
}

use_mock_machine() {
	local name

	mkdir -p bin machines/bin "$THERE"
	for name in bin/mock-{ssh,reset,boot,wrapper} \
		machines/bin/{log-in,kexec,reboot,mount,fsfreeze,grub-{probe,reboot,editenv,mkrelpath}}; do
		ln -s "$SYSCOST_SOURCE/tests/mock-machine" "$name"
	done
	export WORK PATH=$WORK/bin:$PATH
	mock_machine faraway
	mock-ssh faraway true &>/dev/null || skip "there are no user and mount namespaces"
}

boots() {
	wc -l <machines/faraway/boots
}

# trouble N WHAT: in the nth boot from now.
trouble() {
	echo "$(($(boots) + $1)) $2" >machines/faraway/trouble
}

left_as_found() {
	[[ $(tail -n 1 machines/faraway/boots) == "6.1.0-usual $USUAL" ]] ||
		fail "it was left in $(tail -n 1 machines/faraway/boots)"
	[[ ! -e machines/faraway/loaded ]] || fail "a kernel was left loaded"
	! find "$THERE" machines/faraway/shm -mindepth 1 | grep . || fail "files were left there"
}
