#!/usr/bin/env bash
# A real run leaves no file, IPC object or process. Of the rows that take seconds (whole jobs, disk,
# unixbench), one that starts other programs stands for the rest. A sanitized build runs a sample.
# shellcheck source=../isolate.sh
. "$(dirname "$0")/../isolate.sh"

[[ -n ${AUDIT_QUEUES:-} ]] || skip 'needs user, IPC and PID namespaces'
mkdir scratch
export TMPDIR=$WORK/scratch

# One line for each, in the file left. This shell is process 1, and reaps the orphans.
find_leftovers() {
	local stat name state
	find scratch -mindepth 1 -printf 'file %P\n' >left
	find "$AUDIT_QUEUES" -mindepth 1 -printf 'queue %P\n' >>left
	awk 'FNR > 1 { print FILENAME, $2 }' /proc/sysvipc/{msg,sem,shm} >>left
	for stat in /proc/[0-9]*/stat; do
		read -r _ name state _ 2>/dev/null <"$stat" || continue
		[[ $stat == /proc/1/stat || $state == Z ]] || echo "process $name" >>left
	done
}

run=(run --quick --rounds 1 --dir scratch --format json)
rows=(core syscalls sweeps unixbench/shell8) least=300
if sanitized; then
	rows=(entry syscall/{shmget,msgget} sched/ring/threads=4 unixbench/shell1) least=5
	leave_out 'a sanitized build runs a sample of the rows'
fi
expect 0 syscost "${run[@]}" "${rows[@]}"
holds out "[.results[] | select(.status == \"measured\")] | length > $least"
only_listed_skips out

# Each copy has its own state, and a partner must end with it.
if (($(nproc) > 1)); then
	expect 0 syscost "${run[@]}" --copies 2 sched/ring/processes=4 socket/recv/size=96000 \
		mm/munmap/size=4096 syscall/{wait4,clone,semget,mq_open}
	only_listed_skips out
else
	leave_out 'there is only one CPU'
fi

# A process that has been killed may take a moment to go.
for _ in {1..50}; do
	find_leftovers
	[[ -s left ]] || break
	sleep 0.1
done
[[ ! -s left ]] || fail "left behind: $(cat left)"

AUDIT_LITTER=$WORK/scratch/litter expect 0 syscost-test "${run[@]}" test/litter
expect 1 bench-audit growth test/ipc-leaks
find_leftovers
has left 'file litter'
has left 'process (syscost-test)'
has left '/proc/sysvipc/sem'
has left 'queue leak-'
