#!/usr/bin/env bash
# The show command in every format.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

cp "$SYSCOST_SOURCE/tests/data/result.json" sample.json

# row NAME FILTER: true of that row in the JSON output.
row() {
	holds out "def near(\$x): (. - \$x | fabs) < 1e-6 * \$x; .results[] | select(.name == \"$1\") | $2"
}

expect 0 syscost show sample.json --format json
row syscall/getpid '[.ns_per_op, .low, .high, .tsc_ticks_per_op] == [101, 97, 106, 252.5]'
row syscall/getpid '.twin_difference == {ns: 89, low: 86, high: 94}'
row syscall/getpid '.counters_per_op == {page_faults: 0.25, context_switches: 0}'
row syscall/getpid '.latency | [.samples, .p50_ns, .p90_ns, .p999_ns] == [1000, 110, 120, 400]'
row syscall/getpid '.latency.p99_ns | near(381.81818)'
row syscall/open '[.ns_per_op, .low, .high] == [3000, null, null]'
row pipe/throughput '[.ns_per_op, .ops_per_s, .rate] == [500, 8000000, 4096]'
row sched/pingpong '[.low, .ns_per_part] == [2900, 1500] and (.ops_per_s | near(333333.33))'
row sched/pingpong-cross '[.ns_per_op, .ns_per_part] == [20000, null]'
row entry/int80 '[.status, .ns_per_op, .rounds] == ["skipped", null, []]'
cp out saved.json
expect 0 syscost show saved.json --format json
cmp out saved.json || fail "saving is not idempotent"

expect 0 syscost show sample.json
fits out
for text in 'Example CPU' 'KPTI on' 'File system: xfs' 'syscall/getpid 1 101.0 ns 97.0..106.0 9.901M' \
	'252.5 TSC ticks' '+89.0 ns (+86.0..+94.0) over tlb/walk' 'with close' '4,096 MB/s' \
	'1.500 us per switch; mode: pipes; switches per op: 2.001' 'skipped no 32-bit entry' 'failed the disk is full' \
	'takes at least 6 rounds' 'CPUs used: 1; 0-3 for pipe/throughput x4' \
	'110 ns 120 ns 382 ns 400 ns 5.00 us 20.0 ns' 'cycles and dTLB misses are unavailable: no PMU'; do
	has out "$text"
done
lacks out '10.00 us per switch'
lacks out turbo
has err 'warning: turbo is on'
has err 'warning: 3% of the time was stolen'
has err 'warning: sched/pingpong-cross: the kernel did not count two switches per trip'

jq '.results[0].rounds[].counters = {cycles: 3000} | .results[0].latency.histogram = [[1, 2, 50]]' \
	sample.json >other.json
expect 0 syscost show other.json
has out '180.0 cycles'
lacks out 'TSC ticks'
has out 'too few operations for that percentile'

expect 0 syscost show sample.json --format markdown
has out '| syscall/open | 1 | 3.000 us | | 333.3k | with close |'

expect 0 syscost show sample.json --format csv
has out 'name,copies,run,status,ns_per_op,low,high,ops_per_s,reason,'
has out 'syscall/getpid,1,,measured,101,97,106,9900990.09901,,'
has out 'entry/int80,1,,skipped,,,,,no 32-bit entry,'
[[ $(awk -F, '{ print NF }' out | sort -u | wc -l) == 1 ]] || fail "ragged CSV"

expect 0 syscost show sample.json --format go
[[ $(grep -c '^BenchmarkSyscall/getpid-1' out) == 6 ]] || fail "not one line a round"
grep -qx $'BenchmarkSyscall/getpid-1\t30\t102 ns/op' out || fail "wrong Go line"
grep -qx $'BenchmarkPipe/throughput-4\t400000\t500 ns/op\t4096 MB/s' out || fail "wrong Go rate"
has out '# skipped BenchmarkEntry/int80-1: no 32-bit entry'
jq '.results = [{name: "a b/size-64", copies: (1, null), ns_per_op: 5}]' sample.json >other.json
expect 0 syscost show other.json --format go
has out 'BenchmarkA_b/size-64-1'
has out 'BenchmarkA_b/size_64'

expect 0 syscost show sample.json --format gbench
holds out '[.benchmarks[] | select(.name == "syscall/getpid") | .real_time] == [100, 102, 98, 106, 104, 97]'
holds out '.benchmarks[] | select(.name == "syscall/getpid_median") | .real_time == 101'
holds out 'any(.benchmarks[]; .name == "pipe/throughput/threads:4" and .threads == 4)'
holds out '.not_measured["fs/create-fsync"] == "failed" and all(.benchmarks[]; .real_time > 0)'

# No format drops the notices, for a run or for a comparison.
jq '.partial = true | .emulated = true' sample.json >notices.json
jq '{format, version, sides: [., .]}' notices.json >notices-ab.json
jq '.emulated = false | .host.platform.hypervisor = "tcg"' notices.json >in-emulator.json
for file in notices.json notices-ab.json in-emulator.json; do
	for format in table markdown csv go gbench; do
		expect 0 syscost show "$file" --format "$format"
		has out partial
		has out 'emulated: direction only'
	done
	expect 0 syscost show "$file" --format json
	holds out '.partial and .emulated'
done

# shellcheck disable=SC2016 # the label is meant literally
label='=1+1 "q" `b` $(c) <script>_@d_ é|'$'\033[2J\n'$(printf 'x%.0s' {1..90})
jq --arg text "$label" '.label = $text | .results[0].name = $text | .results[-1].reason = $text' \
	sample.json >label.json
expect 0 syscost show label.json
fits out
expect 0 syscost show label.json --format markdown
lacks out '<script>'
# shellcheck disable=SC2016
has out '\`b\` \$(c) &lt;script&gt;\_\@d\_ é\|\\x1b'
expect 0 syscost show label.json --format csv
has out "\"'=1+1 \"\"q\"\""
! grep -qE '(^|,)"?=' out || fail "a field starts a formula"
expect 0 syscost show label.json --format json
[[ $(jq -r .label out) == "$label" ]] || fail "the label changed"

expect 2 syscost show
expect 2 syscost show sample.json sample.json
has err 'syscost compare'
expect 2 syscost show sample.json --format yaml
has err "not 'yaml'"
