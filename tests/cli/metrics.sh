#!/usr/bin/env bash
# Percentiles and counters get intervals and verdicts, as times do.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

# Nine pairs in which the side's tail has moved from 200 ns to 400 ns, and nothing else has.
# Its 500 operations a round are too few for a p99.9. Each makes a page fault, and now a switch too.
result 1 'def side($name; $tail; $switches): .label = $name | .results = [{name: "syscall/a", copies: 1,
	latency: {timer_ns: 0, max_ns: 500, histogram: [[99, 101, 3360], [200, 202, 140 * (2 - $tail)], [400, 404, 140 * ($tail - 1)]]},
	rounds: [range(9) | {ops: [10], elapsed_ns: [1000], latency: {buckets: [0, $tail], counts: [480, 20]},
		counters: {page_faults: (10 * $tail), context_switches: $switches, cycles: 0}}]}];
	{format, version, sides: [side("old"; 1; 0), side("new"; 2; 10)]}' >ab.json
verdicts same ab.json
holds out '[.metrics[] | [.metric, .verdict, .ratio, .difference]] == [["p50", "same", 1, null],
	["p99", "slower", 2, null], ["p99.9", "inconclusive", 2, null], ["cycles", "same", null, 0],
	["page_faults", "more", 2, null], ["context_switches", "more", null, 1]]'
holds out '.metrics[1] | [.name, .side, .low, .high, .baseline, .samples] == ["syscall/a", "new", 2, 2, 201.5, 9]'
expect 1 syscost compare ab.json --fail-on slower
fits out
has out 'p99 202 ns 403 ns +100.0% slower +100.0..+100.0%'
has out 'context switches 0 1.000 +1.000 more +1.000..+1.000'
has out 'no single round has enough operations'
has err '1 percentile is slower'
jq '.sides[].results[].rounds[] |= del(.counters)' ab.json >tail.json
expect 0 syscost show tail.json --changed
has out '1 same, 0 inconclusive (new against old) benchmark baseline change 95% interval verdict syscall/a p99 202 ns +100.0%'
expect 0 syscost compare ab.json --format csv
[[ $(wc -l <out) == 2 ]] || fail "a row is not one line"
has out 'p99_low,p99_high,p99_verdict'
has out '201.5,403,2,2,2,slower'
jq '.sides |= reverse' ab.json >reversed.json
verdicts same reversed.json --fail-on slower
holds out '[.metrics[].verdict] == ["same", "faster", "inconclusive", "same", "fewer", "fewer"]'

# Six metrics take eight pairs to hold together, though the one time takes only six.
jq '.sides[].results[].rounds |= .[:7]' ab.json >few.json
verdicts same few.json
holds out '.metrics | all(.verdict == "inconclusive")'
expect 0 syscost show few.json
has out 'these 6 metrics take at least 8 pairs'

jq '.sides[0].results[0].rounds[0].latency.buckets[1] = 3' ab.json >broken.json
expect 2 syscost show broken.json
has err 'round 1: "buckets" is absurd'

# In directories a run is a sample, so files without a histogram for each round will do.
tail_at='.results[0].latency = {histogram: [[99, 101, 960], [$tail + $i, $tail + $i, 40]]}'
RUNS=7 repeats old 100 0 "200 as \$tail | $tail_at"
RUNS=7 repeats new 100 1 "400 as \$tail | $tail_at"
verdicts same old new
holds out '[.metrics[].verdict] == ["same", "slower", "slower"]'
holds out '.metrics[1] | .samples == 7 and .low > 400 / 206 and .low < .ratio and .ratio < .high and .high < 406 / 200'
verdicts descriptive old/0.json new/0.json
holds out '.metrics | length == 3 and all(.verdict == "descriptive" and .low == null)'

# p50 and time/op are of different things, and where they part that is said.
for case in '150|p50 is above time/op' '60|p50 is below time/op' '105|'; do
	result 100 ".results[0].latency = {timer_ns: 5, histogram: [[${case%|*}, ${case%|*}, 10]]}" >latency.json
	expect 0 syscost show latency.json
	[[ $(<err) == *"${case#*|}"* && (${case#*|} || ! -s err) ]] || fail "wrong about a p50 of ${case%|*}"
done

# Measured: a spin of 10 us against one of 100 us.
expect 0 syscost-test ab --quick --latency --counters --wrap env --wrap 'env PLANTED_PERCENT=900' \
	--format json test/paced/plain
holds out '.sides | all(.results[0] | ([.rounds[].latency.counts[]] | add) == .latency.samples)'
holds out '.metrics[0] | .metric == "p50" and .verdict == "slower" and .low > 5 and .high < 11'
holds out 'any(.metrics[]; .metric == "page_faults") or .sides[0].results[0].counters_missing.page_faults != null'
expect 128 syscost ab --bisect --latency syscall/getpid
has err 'by time alone'
