#!/usr/bin/env bash
# What 'run' measures and records.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

expect 0 syscost run --quick --seed 7 --label 'my "kernel"' -o core.json
fits out
has out syscall/getpid
has out MB/s
grep -qE 'cycles|TSC ticks' out || fail "getpid has neither cycles nor ticks"
holds core.json '.format == "syscost-result" and .version == 1 and .seed == 7'
holds core.json '.label == "my \"kernel\"" and (.host.kernel.release | length) > 0'
holds core.json '[.results[].name] | sort == ["control/integer", "fs/create-fsync",
	"pipe/throughput", "process/execl", "process/fork", "process/fork-execl",
	"sched/pingpong", "sched/pingpong-cross", "syscall/getpid"]'
holds core.json '[.results[] | select(.name != "sched/pingpong-cross")] | all(
	.status == "measured" and (.rounds | length) == 6 and (.cpus | length) > 0 and
	0 < .low and .low <= .ns_per_op and .ns_per_op <= .high and
	(.ops_per_s * .ns_per_op / 1e9 - 1 | fabs) < 1e-3)'
holds core.json '.results[] | select(.name == "sched/pingpong") | .facts.switches_per_op > 1.5'
holds core.json '.filesystem.type | length > 0'
cp out table
expect 0 syscost show core.json
cmp out table || fail "show prints another table than run did"

# A body that spins for 10 us an operation can seem slower on a busy machine, but never faster.
expect 0 syscost-test run --quick --format json test/paced
holds out '.results | length == 4 and all(.ns_per_op >= 9990)'
# Its preparation spins four times as long, and is not on the clock.
holds out '.results[] | select(.name == "test/paced/prepared") |
	[.rounds[] | .elapsed_ns[0] / .ops[0]] | min < 40000'
expect 0 syscost-test run --quick --format json test/paced/twice
holds out '[.results[].name] == ["test/paced/twice", "test/paced/plain"]'
holds out '.results[0].ns_per_op >= 20000'

cpu=$(first_cpu)
expect 0 syscost run --quick --format json --cpu "$cpu" sched/pingpong sched/pingpong-cross
holds out ".results[0].cpus == \"$cpu\""
holds out '.results[1] | .status == "skipped" and (.reason | test("2 CPUs"))'

expect 0 syscost run --rounds 2 --format json syscall/getpid
holds out '.results[0] | (.rounds | length) == 2 and .low == null and .high == null'

expect 0 syscost run --rounds 1 --latency --format json syscall/getpid process/fork \
	syscall/io_uring_setup
holds out '.results[2] | .status == "skipped" or (.latency == null and (.rounds[0].ops | min) > 1)'
holds out '.results[0].latency | .timer_ns > 0 and .max_ns >= .histogram[0][0]'
holds out '.results[1].latency == null'
has err "no latency"

# The faults of fork's children are counted, or else the reason is given.
# A CPU outside the inherited mask, as isolcpus= makes them.
other=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]\([0-9]*\)$/\1/p' /proc/self/status)
expect 0 taskset -c "$cpu" syscost run --quick --format json --cpu "$other" syscall/getpid
holds out ".results[0] | .cpus == \"$other\" and .status == \"measured\""

# An open counter slows the scheduler for a second longer, so the last workers have them all.
if have strace; then
	ASAN_OPTIONS=detect_leaks=0 expect 0 strace -f -o trace -e execve,perf_event_open syscost run \
		--quick --rounds 3 --counters --format json syscall/getpid pipe/throughput
	[[ $(grep -oE '"worker"|perf_event_open\(.*CPU_CYCLES' trace | cut -c 2 | tr -d '\n') =~ \
		^w{6,}(we){6}$ ]] || fail "counters were opened among the timed rounds"
fi

expect 0 syscost run --rounds 1 --counters --format json process/fork
holds out '.results[0] | (.counters_missing.page_faults | length > 0) or
	.rounds[0].counters.page_faults >= 2 * (.rounds[0].ops | add)'
holds out '.results[0] | .rounds[0].counters.cycles > 0 or (.counters_missing.cycles | length > 0)'

if [[ $(stat -f -c %T /dev/shm) == tmpfs ]]; then
	expect 0 syscost run --rounds 1 --dir /dev/shm --format json fs/create-fsync-4000x32
	has err "fsync reaches no device"
	holds out '.filesystem.type == "tmpfs" and .results[0].status == "measured"'
else
	leave_out '/dev/shm is not a tmpfs'
fi

expect 0 syscost run --rounds 1 -o runs/ syscall/getpid
expect 0 syscost run --rounds 1 -o runs syscall/getpid
[[ $(find runs -name '*.json' | wc -l) == 2 ]] || fail "a directory did not get a file a run"

# With nowhere to write, rows that need a directory are skipped, and none fails.
expect 0 syscost run --quick --rounds 1 --wrap env --dir missing --format json syscalls extras
holds out '.results[] | select(.name == "syscall/accept") | .status == "skipped"'

expect 0 syscost loop syscall/getpid --seconds 0.2 --with none --wrap env
has out "syscall/getpid: about"
expect 1 syscost-test loop test/trouble/full --seconds 0.2
has err "No space left"

# Alone in a directory, and without root.
mkdir -m 777 alone
chmod 755 .
cp "$(command -v syscost)" alone/
unprivileged=()
((EUID)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
expect 0 "${unprivileged[@]}" alone/syscost run --quick --rounds 1 --dir alone --format json
holds out '[.results[] | select(.status == "measured")] | length >= 8'
[[ $(ls -A alone) == syscost ]] || fail "files were left: $(ls -A alone)"

if unshare -rm true 2>/dev/null; then
	mkdir small
	expect 1 unshare -rm sh -c 'mount -t tmpfs -o size=64k,noexec none small &&
		syscost run --rounds 1 --dir small --format json fs/create-fsync-4000x32 process/execl'
	holds out '.results[0] | .status == "failed" and (.reason | test("No space left"))'
	holds out '.results[1].status == "measured"'
	has err /proc/self/fd
else
	leave_out 'there are no user and mount namespaces'
fi
