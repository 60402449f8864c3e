#!/usr/bin/env bash
# Prices in getpids, and what the same batches say about the machine.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

expect 0 syscost run --quick --copies 1,2 -o run.json syscall/getpid process/fork
fits out
has out 'getpids +/-'
has out 'The intervals describe this run only'
holds run.json '.results | all(.per_getpid_low <= .per_getpid and .per_getpid <= .per_getpid_high)'
holds run.json '.results | all(.per_getpid > 0 and all(.rounds[]; (.getpid_ns | length) == (.ops | length)))'
holds run.json '.results[0].per_getpid < .results[2].per_getpid and .getpid.ns > 0'

# The row and its reference are the same loop.
expect 0 syscost run --quick --rounds 15 --format json syscall/getpid
holds out '.results[0].per_getpid | . > 0.7 and . < 1.4'

# The getpid is that of the side, whatever a benchmark does to its own process or name.
cat >getpid.c <<-'END'
	#include <syscost/bench.h>
	static int run(struct bench_ctx *ctx, uint64_t n)
	{
		for (n *= 1000; n--;)
			CHECK(sys0(SYS_getpid));
		return 0;
	}
	BENCH(mine, .name = "syscall/getpid", .summary = "Many", .calls = "getpid*1000", .run = run);
END
if ! sanitized; then
	expect 0 syscost run --quick --bench getpid.c --format json
	holds out '.results[0].per_getpid > 100'
fi

# machine GETPID_NS...: a round for each, of rows that cost 2 and 30 getpids throughout.
machine() {
	jq -n '{format: "syscost-result", version: 1, results: [2, 2, 30] | to_entries | map(. as $row | {
		name: "g/\(.key)", deferred: (.value == 30), rounds: $ARGS.positional | map({
			ops: [10, 10, 10], getpid_ns: [., ., null], elapsed_ns: [range(3) as $_ | 10 * $row.value * .]})})}' \
		--jsonargs "$@"
}

machine 100 100 150 150 100 100 100 >spell.json
expect 0 syscost show spell.json --format json
holds out '[.results[] | .per_getpid, .per_getpid_low, .per_getpid_high] == [2, 2, 2, 2, 2, 2, 30, 30, 30]'
holds out '.results[0] | .ns_per_op == 200 and .high == 300'
holds out '.getpid | .ns == 100 and .low_ns == 100 and .high_ns == 150 and (.slow_share * 7 | round) == 2'
holds out '[.notices[].code] == ["unsteady"]'
has err 'getpid went from 100 to 150 ns (+50%), and was slow in 29% of the run, above all in rounds 3, 4 of 7'
expect 0 syscost show spell.json --format csv
has out 'per_getpid,per_getpid_low,per_getpid_high'

machine 100 101 103 102 100 104 100 >steady.json
expect 0 syscost show steady.json
lacks err unsteady

# It enters no verdict: a machine that is half as fast has the same prices, and slower times.
mkdir a b
for run in {1..7}; do
	machine "10$run" >"a/$run.json"
	machine "20$run" >"b/$run.json"
done
expect 0 syscost compare a b --format json
holds out '.comparisons | all(.verdict == "slower" and .ratio > 1.9)'

jq '.results[0].rounds[0].getpid_ns = [1]' spell.json >short.json
expect 2 syscost show short.json
has err '"ops" and "getpid_ns" differ in length'
jq '.results[0].rounds[0].getpid_ns[0] = 0' spell.json >zero.json
expect 2 syscost show zero.json
has err getpid_ns

expect 0 syscost ab --quick --format json syscall/getppid
holds out '.sides | all(.getpid == null and .results[0].per_getpid == null)'
