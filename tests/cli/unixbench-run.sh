#!/usr/bin/env bash
# The unixbench suite runs, prints a report that reads back, and compares with an old one.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

expect 2 syscost run syscall/getpid --format unixbench
has err 'needs rows of the unixbench suite'

expect 0 syscost run unixbench --copies 1 --quick --rounds 1 --dir . -o own.json --format unixbench
mv out own.txt
holds own.json '.results | length == 13 and all(.status == "measured" and .rate > 0)'
holds own.json '.indexes | length == 1 and .[0].tests == 10 and .[0].system > 0'
has own.txt 'running 1 parallel copy of tests'
lacks own.txt Dhrystone

expect 0 syscost show own.txt --format json
holds out '.warnings == []'
jq -s '[.[].results | sort_by(.name)] | transpose' own.json out >pairs.json
holds pairs.json 'all(.[0].name == .[1].name and .[0].unit == .[1].unit and .[1].copies == 1
	and (.[0].rate - .[1].rate | fabs) < 0.051)'

# Only the ten system tests are in both: ours do not pass for Dhrystone and Whetstone.
expect 0 syscost compare "$SYSCOST_SOURCE/tests/data/unixbench/two-passes.txt" own.json --format json
holds out '[.comparisons[] | select(.ratio)] | length == 10'
holds out ".indexes | length == 1 and (.[0] | (.baseline_system | round) == 1000 and .overall_tests == 10
	and (.system / $(jq '.indexes[0].system' own.json) - 1 | fabs) < 1e-6)"
expect 0 syscost compare own.json own.txt
has out 'overall, all 12 tests'

# A job that goes wrong, even early in a pipeline, is never a fast job.
mkdir bin
for utility in sort od grep tee wc rm; do
	ln -s "$(command -v $utility)" bin
done
shell1() {
	expect "$1" env PATH="$PWD/bin" "$SYSCOST_BUILD/syscost" run unixbench/shell1 --copies 1 --quick \
		--rounds 1 --dir . --format json
}
for utility in od grep; do
	ln -sf /bin/false bin/$utility
	shell1 1
	holds out '.results[0].status == "failed" and .indexes == []'
	ln -sf "$(command -v $utility)" bin
done
rm bin/od
shell1 0
holds out '.results[0] | .status == "skipped" and (.reason | contains("coreutils"))'
