# shellcheck shell=bash
# In place of lib.sh, for the tests of guests.
# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# refused TEXT COMMAND...
refused() {
	expect 2 "${@:2}"
	has err "$1"
}

# put FILE OFFSET BYTES, with escapes as for printf.
put() {
	printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# A bzImage's header, with 4 KiB after it and room for 2047 bytes of arguments.
fake_kernel() {
	head -c 5120 /dev/zero >"$1"
	put "$1" 0x1f1 '\x01\x00\x00\x00\x01'
	put "$1" 0x202 'HdrS\x0f\x02'
	put "$1" 0x236 '\x01\x00\xff\x07'
}

# Makes ./bzImage, and a QEMU that only pretends to boot it.
use_mock_qemu() {
	mkdir bin
	cp "$SYSCOST_SOURCE/tests/mock-qemu" bin/qemu-system-x86_64
	cp "$SYSCOST_BUILD/syscost" bin
	# The mock never runs it, so any static program does, and the sanitized build has this one.
	cp "$(find "$SYSCOST_BUILD/bench" -type f -name '*minimal' -perm -u+x -print -quit)" \
		bin/syscost-static
	grep -aom 1 'syscost-build:[0-9a-f]*' bin/syscost >>bin/syscost-static
	export WORK PATH=$WORK/bin:$PATH
	fake_kernel bzImage
}

# use_real_qemu [LINUX-VERSION]: sets KERNEL, or skips the test.
# shellcheck disable=SC2120
use_real_qemu() {
	[[ -x $SYSCOST_BUILD/syscost-static ]] || skip "this build has no syscost-static"
	command -v qemu-system-x86_64 >/dev/null || skip "QEMU is not installed"
	KERNEL=$SYSCOST_SOURCE/.cache/linux-${1:-newest}/vmlinuz
	[[ -f $KERNEL ]] || skip "scripts/test-kernel has not fetched Linux ${1:-at its newest}"
}

# For tests with many boots. It leaves out slow steps that no test needs.
export BRIEF='init_on_alloc=0 initcall_blacklist=tracer_init_tracefs,trace_eval_init,load_system_certificate_list'
BRIEF+=,cmos_init,virtio_pci_driver_init,slab_sysfs_init,slab_late_init,param_sysfs_builtin_init,i8042_init
# Any of these makes Linux 6.1 parse its BTF.
BRIEF+=,cubictcp_register,kfunc_init,bpf_prog_test_run_init,bpf_key_sig_kfuncs_init,bpf_rstat_kfunc_init
BRIEF+=,bpf_tcp_ca_kfunc_init

BRIEF+=',ftrace_check_for_weak_functions hpet=disable audit=0'

# shellcheck disable=SC2120
use_unpacked_kernel() {
	use_real_qemu "$@"
	KERNEL=${KERNEL%/*}/unpacked
	[[ -f $KERNEL ]] || skip "scripts/test-kernel has not unpacked Linux ${1:-at its newest}"
}

# In place of the one that is installed.
use_newest_qemu() {
	local directory=$SYSCOST_SOURCE/.cache/qemu-newest/path

	[[ -d $directory ]] || leave_out "scripts/test-qemu has not fetched a QEMU"
	PATH=$directory:$PATH
}

# eventually COMMAND...
eventually() {
	for _ in {1..600}; do
		! "$@" || return 0
		sleep 0.05
	done
	fail "never true: $*"
}

# Where init reaps no orphans, they stay as zombies.
all_dead() {
	local pid

	for pid in "$@"; do
		! grep -qsE '^State:\s+[^Z[:space:]]' "/proc/$pid/status" || return 1
	done
}

no_mock_left() {
	local pids

	mapfile -t pids <qemu.pids
	eventually all_dead "${pids[@]}"
	: >qemu.pids
}

# commit_arguments NAME=BOOT-ARGUMENTS...: makes ./tree, with a commit for each.
commit_arguments() {
	local entry

	export XDG_CACHE_HOME=$WORK/cache
	git init -q -b trunk tree
	for entry in "$@"; do
		echo "${entry#*=}" >tree/cmdline
		git -C tree add cmdline
		git -C tree -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
			commit -q --allow-empty -m "${entry%%=*}"
		git -C tree -c tag.gpgsign=false tag "${entry%%=*}"
	done
}
