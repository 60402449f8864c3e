#!/usr/bin/env bash
# No benchmark piles up descriptors, memory, timers, IPC objects, files or processes from batch to
# batch. Whole jobs and BENCH_LONG rows are left out.
# shellcheck source=../isolate.sh
. "$(dirname "$0")/../isolate.sh"

expect 0 bench-audit growth syscall/getpid
! grep -q 'cannot trace' out || skip "$(cat out)"

expect 1 bench-audit growth test/leaks
lacks out 'ok '
has out 'descriptor: leaks descriptors: 8 more after 8 operations'
has out 'mapping: leaks mappings: 8 more'
has out 'memory: leaks kB of memory'
has out 'file: leaks files: 8 more'
has out 'bytes: leaks bytes in files: 8 more'
has out 'timer: leaks timers: 8 more'
has out 'zombie: leaks processes and threads: 8 more'

if [[ -n ${AUDIT_QUEUES:-} ]]; then
	expect 1 bench-audit growth test/ipc-leaks
	has out 'semaphore: leaks IPC objects: 8 more'
	has out 'queue: leaks IPC objects: 8 more'
else
	leave_out 'there are no user, IPC and PID namespaces'
fi

# A sanitizer's allocator has its own ways with memory; cli/bench-calls runs every row under it.
if sanitized; then
	leave_out 'a sanitized build audits only the planted leaks'
	exit 0
fi
bench-audit growth >rows || fail "$(grep -v '^ok ' rows)"
grep -v '^ok ' rows || true
has rows 'ok syscall/getpid'
only_listed_skips rows
