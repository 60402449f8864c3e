#!/usr/bin/env bash
# Time by kernel function: the arithmetic on made-up samples, and then real ones.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

# 100 ns, and then 150: entry keeps its 60, work wavers about 40, and a filter adds 50.
side='def side($ns; samples): .results[0] |= {name, copies, rounds: [range(10) | {ops: [1], elapsed_ns: [$ns],
	profile: {event: "cpu-clock", cpus: 1, samples: samples}}]};
	def before: side(100; {entry: 600, work: 400});
	def after: side(150; (. % 2 * 20 - 10) as $by | {entry: 600, work: (400 + $by), filter: (500 - $by)});'
result 1 "$side"'{format, version, sides: [before, after]}' >ab.json
verdicts slower ab.json
first '.functions | (.[0] | .name == "filter" and (.change | near(50)) and (.low | near(49)) and (.high | near(51)))
	and all(.[1:][]; .change | near(0))'
expect 0 syscost show ab.json
fits out
has out 'filter +50.0 ns +49.0..+51.0 '
has out '-1.00..+1.00 ?'

jq '.sides[0]' ab.json >before.json
jq '.sides[1]' ab.json >after.json
expect 0 syscost show after.json --format json
holds out '.results[0].profile | .samples == 15000 and .functions[0] == {name: "entry", share: 0.4, ns: 60}'
expect 0 syscost show after.json
has out 'entry 40.0% 60.0 ns'
verdicts descriptive before.json after.json
first '.functions[0] | .name == "filter" and .low == null'
RUNS=8 repeats A 1 0 "$side before"
RUNS=8 repeats B 1 1 "$side after"
verdicts slower A B
first '.functions[0] | .name == "filter" and (.low | near(50))'
sed -i s/cpu-clock/cycles/ after.json
verdicts descriptive before.json after.json
first '.functions == null'
jq '.results[0].rounds[1].profile.samples.work = "x"' before.json >bad.json
expect 2 syscost show bad.json
has err 'round 2: "work"'

expect 0 syscost run --quick --rounds 1 --profile --copies 2 syscall/getpid
has err 'only a single copy'

expect 0 syscost ab --quick --profile --with none --with seccomp-args syscall/getpid process/fork --format json
if jq -e 'any(.notices[]; .code == "no-profile")' out >/dev/null; then
	holds out 'all(.notices[] | select(.code == "no-profile").text; test("kernel\\.|CONFIG_"))'
	leave_out "the kernel may not be sampled here"
	exit
fi
holds out '[.sides[].results[0].profile.functions | map(select(.name | test("seccomp")).share) | add // 0]
	| .[1] > 0.01 and .[1] > 2 * .[0]'
holds out 'any(.comparisons[0].functions[].name; test("seccomp"))'
holds out '.sides[0].results[0].profile | .event == "cycles" or
	any(.functions[].name; . == "[interrupts off, until user space]")'
holds out '.sides[0].results[1].profile.functions | any(.[].name; test("exit|unmap|zap"))
	and (map(.share) | add - 1 | fabs) < 1e-6'

if ((EUID == 0 && $(cat /proc/sys/kernel/perf_event_paranoid) > 0)); then
	expect 0 setpriv --bounding-set -perfmon,-sys_admin syscost run --quick --rounds 1 --profile syscall/getpid
	has err 'kernel.perf_event_paranoid'
	has out syscall/getpid
fi
