#!/usr/bin/env bash
# What --fail-on slower lets pass.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

export RUNS=7
fails='.results[0] |= {name, copies, status: "failed", reason: "it hung"}'
repeats sound 100 0
# Runs that fail at once begin in the same second, and have nothing else to tell them apart.
repeats flaky 100 1 "if \$i == 4 then . else .started = \"2018-01-04T09:00:01Z\" | $fails end"
expect 1 syscost compare sound flaky --fail-on slower
has err 'syscall/a failed in 6 of the 7 runs of flaky'
has err 'syscall/a: failed in 6 of 7 runs: it hung'
lacks err 'copy of another'
repeats once 100 1 "if \$i == 0 then $fails else . end"
expect 1 syscost compare sound once --fail-on slower
expect 1 syscost compare flaky once --fail-on slower
has err 'judged no row'
lacks err 'of the 7 runs of once'
expect 0 syscost compare once once --fail-on slower
repeats never 100 1 "$fails | if \$i == 0 then .results[0].status = \"skipped\" else . end"
expect 1 syscost compare sound never --fail-on slower
has err 'failed in never: it hung'

# A control is one by its descriptor, and in a file of the first release by its name.
for control in '.name = "control/a"' '.control = true'; do
	rm -rf before after
	repeats before 100 0 ".results[0] |= ($control) | add(\"pipe/b\"; 100 + \$i / 10)"
	repeats after 105 1 ".results[0] |= ($control) | add(\"pipe/b\"; 100 + \$i / 10)"
	verdicts 'slower same' before after --fail-on slower
	noticed control-moved
done
expect 0 syscost run --quick --rounds 1 --format json control/integer syscall/getpid
holds out '[.results[].control] == [true, false]'

# A gate that judges nothing, or misses a row, does not pass.
# gate STATUS MESSAGE ARGUMENT...
gate() {
	expect "$1" syscost compare "${@:3}"
	[[ ! $2 ]] || has err "$2"
}
rm -rf before after
RUNS=8
two='add("pipe/b"; 100 + $i / 10)'
repeats before 100 0 "$two"
repeats after 100 1 "$two"
gate 0 '' before after --fail-on slower
gate 1 "It takes 'syscost ab', or a directory of 7 runs for each side" before/0.json after/0.json --fail-on slower
cp -r after few && rm few/[2-6].json
gate 1 'judged no row of few' before after few --fail-on slower --ignore pipe
repeats noisy 100 1 "$two"' | .results[].ns_per_op *= 1 + ($i - 3) / 20'
gate 1 'since it is inconclusive. It takes' before noisy --fail-on slower
repeats other 100 1 '.results[0].name = "fs/c"'
gate 1 'pipe/b has a time in the baseline, but is missing in other' before other --fail-on slower
gate 1 'it takes a row that both sides have measured' before other --fail-on slower --ignore pipe --ignore syscall
gate 1 'neither a control nor ignored' before after --fail-on slower --ignore '*'
repeats skipped 100 1 "$two"' | .results[1] |= {name, copies, status: "skipped", reason: "no pipes"}'
gate 1 'pipe/b has a time in the baseline, but skipped in skipped: no pipes' before skipped --fail-on slower
gate 0 'could not judge 1 of 2 rows' skipped before --fail-on slower
gate 0 '' before skipped --fail-on slower --ignore pipe/b
repeats slow 100 1 'add("pipe/b"; 120 + $i / 10)'
gate 1 'pipe/b (+19.9%)' before slow --fail-on slower --ignore syscall/a
verdicts 'same slower' before slow --fail-on slower --ignore pipe
gate 2 "--ignore: no row matches 'pipes'" before slow --fail-on slower --ignore pipes
gate 2 '--ignore is for --fail-on' before slow --ignore pipe

counted '.host.kernel.build_id = "1"' >base.json
counted '.results[].count.boots = 2 | fstat(.functions.getattr += 4)' >quick.json
gate 1 'syscall/fstat seems to have grown, but it takes 4 boots' base.json quick.json --fail-on more
# 4 of 409 instructions are just under 1%.
against 'fstat(.functions.getattr += 4)' 'more same' --fail-on more --threshold 1
has err '1 of 2 rows grew by no more than --threshold'
gate 0 '' base.json new.json --fail-on more --threshold 1 --full
has out 'within the threshold, so it fails no gate'
gate 1 'syscall/fstat (+4' base.json new.json --fail-on more --threshold 0.9
gate 1 'syscall/fstat (+4' base.json new.json --fail-on more
gate 0 '' base.json new.json --fail-on more --ignore syscall/fstat
counted 'fstat(.functions.getattr += 1 | .events.locked = 1)' >locked.json
gate 1 '+1 locked' base.json locked.json --fail-on more --threshold 50
