# shellcheck shell=bash
# What a real guest offers its benchmarks, and how it ends.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_real_qemu

run=(syscost run --accel tcg --quick --rounds 1 --kernel "$KERNEL" --dir disks --format json)
mkdir disks

# The static program is its own init. Unknown boot arguments reach init as its arguments.
expect 0 syscost-static "${run[@]:1}" --vcpus 2 --with seccomp --append 'stray A=b -- --help' \
	fs/create-fsync process/fork-execl sched/pingpong-cross syscall/connect workload/compile
holds out 'all(.results[:-1][]; .status == "measured") and .host.cpu.online == 2'
holds out '.filesystem | .type == "ext4" and .driver == "nvme" and .fsync_free == false'
has out "cc is missing: this guest was given no copy of it"
lacks err "pinned"
lacks err "uses only"

# Without the static program, the other one takes its libraries along, as a benchmark's programs do.
cp "$SYSCOST_BUILD/syscost" alone
expect 0 ./alone "${run[@]:1}" --vcpus 1 --copies 1 unixbench/shell1
holds out '.results[0].status == "measured" and .tool.static == false'

expect 0 "${run[@]}" --vcpus 2 --append 'initcall_blacklist=nvme_init nr_cpus=1' --profile \
	fs/create-fsync syscall/getpid
holds out 'all(.results[]; .status == "measured") and .filesystem.type == "tmpfs"'
has err "file rows ran in memory, on tmpfs: the guest's kernel has neither NVMe"
has err "has 2 vCPUs, but its kernel uses only 1"
holds out 'any(.results[0].profile.functions[].name; startswith("shmem_"))'

expect 1 "${run[@]}" --vcpus 1 --append rdinit=/absent syscall/getpid
has err "panicked while booting: VFS: Unable to mount root fs"
has err "Call Trace"

expect 1 "${run[@]}" --qemu-cpu Nonesuch syscall/getpid
has err "QEMU exited with status 1"
has err "Nonesuch"

expect 1 "${run[@]}" --timeout 0.2 --qemu-args -S syscall/getpid
has err "hung while booting"

has_qemu() {
	qemu=$(pgrep -P "$1" qemu)
}

"${run[@]}" fs/create-fsync >out 2>err &
eventually has_qemu $!
kill -KILL $!
wait $! 2>/dev/null || true
eventually all_dead "$qemu"
[[ -z $(ls -A disks) ]] || fail "a disk image is left"
