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
expect 0 syscost compare flaky once --fail-on slower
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
