#!/usr/bin/env bash
# How results were measured: what is shown, and what it does to a verdict.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

# Three boots a side, with two runs each, and a flag that is not among the recorded parameters.
repeats flag-off 100 0 '.host.boot = "a\($i / 2 | floor)"'
repeats flag-on 105 1 '.host.boot = "b\($i / 2 | floor)"'
verdicts descriptive flag-off flag-on
holds out '.sample == "boot" and .comparisons[0].samples == 3'
expect 0 syscost compare flag-off flag-on
has out 'The boots differ between the baseline and flag-on'
# One boot in common does not make the others cancel out, but all in common do.
repeats one-shared 105 1 '.host.boot = ["a0", "b1", "b2"][$i % 3]'
verdicts descriptive flag-off one-shared
repeats all-shared 105 1 '.host.boot = "a\($i % 3)"'
verdicts slower flag-off all-shared
holds out '.sample == "run"'
repeats hash-a 100 0 '.host.kernel.command_line_hash = "aaaaaa"'
repeats hash-b 105 1 '.host.kernel.command_line_hash = "bbbbbb"'
verdicts descriptive hash-a hash-b
holds out '.differences[0].values == ["aaaaaa", "bbbbbb"]'

usual='.tool = {version: "1", compiler: "gcc 12"} | .pace = {batch_ms: 1} | add("pipe/b"; 100 + $i / 10)
	| .results[0] += {calls: "a", method: "batches", facts: {flac_version: "1.3", rate: $i}}'
export RUNS=7
repeats usual 100 0 "$usual"

# other NAME FILTER VERDICTS TEXT: the slower side differs so, and the comparison says this.
other() {
	repeats "$1" 105 1 "$usual | $2"
	verdicts "$3" usual "$1"
	expect 0 syscost compare usual "$1"
	fits out
	has out "$4"
}

other with '.side.with = "seccomp-args"' 'slower same' '--with none seccomp-args'
other wrap '.side.wrap = "nice -n 1"' 'slower same' '--wrap none nice -n 1'
other version '.tool.version = "2"' 'slower same' "syscost's version 1 2"
has err "differ in syscost's version"
other pace '.pace.batch_ms = 0.2' 'descriptive descriptive' 'differ in pace (ms a batch): 1, 0.2'
other compiler '.tool.compiler = "clang 17"' 'descriptive descriptive' 'compiler: gcc 12, clang 17'
other emulated '.emulated = ($i == 3)' 'descriptive descriptive' 'differ in emulation: no, yes'
has err 'emulated mixes runs that differ in emulation'
other calls '.results[0].calls = "a b"' 'descriptive same' 'differ in calls: a, a b'
other method '.results[0].method = "window"' 'descriptive same' 'differ in method'
other flac 'if $i == 6 then .results[0].facts.flac_version = "1.4" else . end' 'descriptive same' \
	'differ in flac_version: 1.3, 1.4'
expect 0 syscost compare usual flac --fail-on slower --format json
first '.low == null and (.reason | test("flac_version"))'
noticed work
# What an older file does not say is no difference.
other silent 'del(.pace, .tool, .results[0].calls, .results[0].facts)' 'slower same' 'From 7 runs'

# The first release did not record its pace or method, but its rounds show them.
expect 0 syscost show "$SYSCOST_SOURCE/tests/data/0d23776/run-copies.json" --format json
holds out '.pace == {batch_ms: 0.2, deferred_ms: 8} and ([.results[].method] | unique == ["batches", "window"])'

# A setting is in every output. What the user typed is the only text of theirs in a result.
expect 0 syscost run --quick --rounds 1 --with none --wrap 'env WHO=someone' -o wrapped.json unixbench/pipe \
	--copies 1
holds wrapped.json '[paths(strings | test("someone"))] | sort == [["command"], ["side", "wrap"]]'
holds wrapped.json '.pace.batch_ms == 0.2 and .results[0].method == "window"'
for format in table markdown csv go gbench unixbench; do
	expect 0 syscost show wrapped.json --format $format
	has out "--wrap 'env WHO=someone'"
	lacks out --with
done
expect 0 syscost compare usual with --format csv
has out '--with seccomp-args'
expect 0 syscost plot usual with -o plot.dat
has plot.dat 'with: --with seccomp-args'
expect 0 syscost report wrapped.json
has out 'env WHO=someone'

# A boot cancels out only if it weighs alike on both sides.
RUNS=9 repeats mostly-x 100 0 '.host.boot = if $i < 8 then "x" else "y" end'
RUNS=9 repeats mostly-y 106 1 '.host.boot = if $i < 8 then "y" else "x" end'
verdicts descriptive mostly-x mostly-y
repeats unnamed 100 0 '.host.boot = null | .host.kernel.parameters = []'
verdicts descriptive unnamed flag-on

repeats moved 100 1 '.results[0].cpus = if $i > 0 then "3" else "1" end'
expect 0 syscost compare moved moved
has err 'moved mixes runs that differ in the CPUs used: 1, 3'

# A row of other work is in no mean, and gives no price.
priced='.results[0] |= (.name = "entry/invalid") | add("syscall/getpid"; 100) | .results[1].method'
result 100 "$priced = \"batches\"" >batches.json
result 100 "$priced = \"window\" | .results[1].ns_per_op = 300" >window.json
expect 0 syscost compare batches.json window.json --format json
holds out '[.geomeans[].ratio] | unique == [1]'
cat >calls.txt <<-'EOF'
	% time     seconds  usecs/call     calls    errors syscall
	------ ----------- ----------- --------- --------- ----------------
	100.00    0.001000           1      1000           getpid
	------ ----------- ----------- --------- --------- ----------------
	100.00    0.001000           1      1000           total
EOF
expect 0 syscost predict batches.json window.json --strace calls.txt --seconds 1
has err 'syscall/getpid gives no price'

expect 0 syscost show "$SYSCOST_SOURCE/tests/data/0d23776/run-copies.json" --format json
noticed methods
