#!/usr/bin/env bash
# A busy neighbour is measured, said, and never taken for a change.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

# waited NS SHARE: a filter for a row with one round, which takes NS and a little more for each run.
waited() {
	echo ".results[0] |= {name, copies, rounds: [{ops: [1], elapsed_ns: [$1 + \$i / 10], waiting: ($2)}]}"
}

repeats quiet 1 0 "$(waited 100 0.01)"
repeats busy 1 1 "$(waited 345 0.7)"
expect 1 syscost compare quiet busy --fail-on slower
has err 'syscall/a cannot be judged, since other work had 70%'
verdicts inconclusive quiet busy
first '.ratio == null and .reason == "other work had 70% of the CPU time on side busy"'
holds out '.geomeans == []'
noticed contention
verdicts inconclusive busy quiet
expect 0 syscost compare quiet busy
fits out
lacks out +24
for kind in change bars; do
	expect 0 syscost plot quiet busy --kind $kind -o plot.dat
	has plot.dat 'other work had'
	lacks plot.dat +24
done
verdicts descriptive quiet/0.json busy/0.json
first '.reason | test("70%")'
holds out '.geomeans == []'
# Waiting that is equal, or far too little to explain the change, leaves the verdict.
repeats busier 1 0 "$(waited 400 0.7)"
verdicts slower busy busier
repeats worse 1 1 "$(waited 345 0.1)"
verdicts slower quiet worse
# A light neighbour that is the whole change, and one that can only have hidden some of it.
repeats light 1 1 "$(waited 104 0.048)"
verdicts inconclusive quiet light
repeats hindered 1 0 "$(waited 100 0.18)"
repeats fourfold 1 1 "$(waited 400 0)"
verdicts slower hindered fourfold
# Disturbed runs among quiet ones are left out.
RUNS=9 repeats partly 1 1 "if \$i < 3 then $(waited 345 0.7) else $(waited 100 0.01) end"
verdicts same quiet partly
holds out '.comparisons[0].samples == 6 and any(.notices[].text; startswith("3 of 9 samples"))'
# A partner on another CPU waits for a whole time slice at each step.
repeats stalled 1 1 "$(waited 28000 0.66)"
verdicts inconclusive quiet stalled

# paired CPUS NS WAITING: the file of an ab whose baseline takes 100 ns on CPU 1, and waits 30%.
paired() {
	result 1 'def side($cpus; $ns; waiting): .results = [{name: "syscall/a", copies: 1, cpus: $cpus,
		rounds: [range(10) | {ops: [1], elapsed_ns: [$ns], waiting: waiting}]}];
		{format, version, sides: [side("1"; 100; 0.3), side("'"$1\"; $2; $3"')]}' >ab.json
}

paired 1 110 'if . < 6 then 0.6 else 0.1 end'
verdicts slower ab.json
paired 1 200 0.65
verdicts inconclusive ab.json
paired 1 1000 0.65
verdicts slower ab.json
paired 0 1000 0.65
verdicts inconclusive ab.json

cpu=$(first_cpu)
neighbours=()
for _ in 1 2 3; do
	taskset -c "$cpu" timeout 120 sh -c 'while :; do :; done' &
	neighbours+=($!)
done
trap 'kill "${neighbours[@]}"; rm -rf "$WORK"' EXIT

# One process that never sleeps, one that has a partner, and one whose children do the work.
expect 0 syscost run --rounds 3 --cpu "$cpu" -o real.json syscall/getpid sched/pingpong process/fork
has out 'disturbed: other work had'
has out 'Measured again because other work had the CPU'
holds real.json '.results | all(.waiting > 0.3 and .repeats > 0 and (.rounds | length) == 3)'
holds real.json '[.notices[] | select(.code == "contention").scope] == [.results[].name]'

# A series has one method, and its single copy still gets its percentiles.
expect 0 syscost run --rounds 1 --cpu "$cpu" --copies 1,2 --latency --format json pipe/throughput
holds out '.results | all(.method == "window" and .rounds[0].elapsed_ns[0] >= 5e7 and .waiting > 0.3)'
holds out '[.results[].latency.samples > 0] == [true, false]'
