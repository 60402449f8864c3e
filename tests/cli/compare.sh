#!/usr/bin/env bash
# compare on files, on directories of repeats, and on the file of an ab.
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

# Single files.
result 100 'add("pipe/c"; 10) | add("syscall/b"; 100) | add("control/integer"; 10) | add("fs/old"; 7)
	| add("fs/broken"; 5)' >a.json
result 200 'add("pipe/c"; 5) | add("syscall/b"; 800) | add("control/integer"; 11) | add("fs/new"; 9)
	| .results += [{name: "fs/broken", copies: 1, status: "failed", reason: "it hung"}]
	| .host.cpu.name = "Other CPU" | .host.kernel.release = "6.2" | .host.mitigations.kpti = "on"' >b.json
verdicts 'descriptive descriptive descriptive descriptive null null null' a.json b.json
first '[.name, .side, .ratio, .low, .high, .throughput_percent] == ["syscall/a", "b.json", 2, null, null, 50]'
holds out '[.geomeans[] | [.group, (.ratio * 1000 | round)]]
	== [["syscall", 4000], ["pipe", 500], ["control", 1100], [null, 2000]]'
holds out '[.comparisons[4:][].reason] == ["missing in b.json", "failed in b.json: it hung", "missing in a.json"]'
holds out 'any(.differences[]; .values == ["6.1", "6.2"])'
expect 1 syscost compare a.json b.json --fail-on slower
fits out
for text in '6.1 6.2' 'off on' 'syscall/a 100.0 ns 200.0 ns +100% 50.0% descriptive' \
	'syscall geomean +300% 25.0%' 'overall geomean +100% 50.0%' 'fs/old 7.000 ns missing' \
	'fs/new missing 9.000 ns' 'it hung' "use 'syscost ab'"; do
	has out "$text"
done
has err 'the CPUs differ'
has err 'control/integer moved by +10.0%'
has err 'fs/broken has a time in the baseline, but failed in b.json: it hung'
expect 0 syscost compare a.json b.json --format csv
has out 'syscall/a,1,b.json,2,,,descriptive,,100,200,100,50,'
expect 0 syscost compare a.json - --format markdown <b.json
has out '| syscall/a | 100.0 ns | 200.0 ns | +100% | 50.0% | descriptive |'
expect 0 syscost compare a.json b.json a.json b.json a.json b.json a.json b.json
fits out
has out 'b.json #8'
has out 'Every row is descriptive'
cp b.json a-name-too-long-for-a-column.json
expect 0 syscost compare a.json a-name*
has out 'A (baseline): a.json B: a-name-too-long-for-a-column.json'

repeats old 100 0
repeats new 105 1
touch old/plot.svg
verdicts slower old new/
[[ ! -s err ]] || fail "warned about a clean comparison"
# Of the 36 ratios between the sides, the sixth from either end.
first '.side == "new" and .samples == 6 and (.low | near(105 / 100.3)) and (.high | near(105.5 / 100.2))'
verdicts faster new old
verdicts same old new --threshold 10%
verdicts inconclusive old new --threshold 5
expect 1 syscost compare old new --fail-on slower
has out 'From 6 runs a side'
expect 0 syscost compare new old --fail-on slower
verdicts descriptive old new/0.json

cp -r new few
jq '.label = "renamed"' new/0.json >few/5.json
verdicts descriptive old few
has err 'few/5.json is a copy of another run'
verdicts same old old
has err 'the same run is in both'

repeats later 105 1 '.started |= sub("T09"; "T10")'
expect 0 syscost compare old later
has err 'not measured in alternation'
has out 'did not alternate'

# Where kernels differ, boots count, and unknown boots count for nothing.
repeats one-boot 105 1 '.host.kernel.release = "6.2" | .host.boot = "1"'
# shellcheck disable=SC2016 # $i is jq's
{
	repeats old-boots 100 0 '.host.boot = "a\($i)"'
	repeats new-boots 105 1 '.host.kernel.parameters = ["pti=on"] | .host.boot = "b\($i)"'
	repeats unknown 105 1 '.host.kernel.release = "6.2" | del(.host.boot)'
	repeats mixed 105 1 '.host.kernel.release = "6.\($i)" | .host.boot = "c\($i)"'
}
verdicts slower old-boots new-boots
holds out '.sample == "boot"'
verdicts descriptive old-boots one-boot
verdicts descriptive old-boots unknown
has err 'do not say which boot'
expect 0 syscost compare old-boots mixed
has err 'mixed mixes runs with different kernels'
expect 0 syscost compare old one-boot
has out 'at least 6 boots each'
expect 0 syscost compare old new one-boot
has out 'differ between the baseline and one-boot, so all runs of one boot count once, in every column'
expect 0 syscost compare mixed one-boot
has out 'differ within mixed'

# The first run does not speak for the others.
# shellcheck disable=SC2016 # $i is jq's
repeats motley 105 1 '.host.warnings = ["the load average is \($i + 8).5: busy"]
	| .filesystem.type = "xfs" | .host.platform.instance_type = "m5.large"
	| if $i > 0 then .filesystem.type = "tmpfs" | .host.platform.instance_type = "c5.large"
		| .side = {with: "seccomp", wrap: "nice"} | .host.warnings += ["turbo is on"] else . end'
expect 0 syscost compare old motley
for text in 'motley mixes runs with different file systems: xfs, tmpfs' 'types: m5.large, c5.large' \
	'--with settings: none, seccomp' '--wrap commands: none, nice' 'in motley: turbo is on'; do
	has err "$text"
done
[[ $(grep -c 'load average' err) == 1 ]] || fail "the load is not mentioned exactly once"

repeats nameless 105 1 'del(.host.kernel)'
repeats nameless-old 100 0 'del(.host.kernel)'
repeats bootless 105 1 'del(.host.boot)'
for pair in nameless-old:nameless old:bootless; do
	verdicts slower "${pair%:*}" "${pair#*:}"
	has err 'assume that each run is from a boot of its own'
done

verdicts slower old motley
holds out '.warnings | any(. == "in motley: turbo is on") and any(test("different file systems"))'
holds out ".warnings | length == $(grep -c 'warning:' err)"

# The file of an ab. Round r has the ratio 1.02 + r / 1000, under a drift that doubles the time, and
# in each round one turn of three is far off.
# shellcheck disable=SC2016 # the variables are jq's
result 1 'def side($name; f; spike): .label = $name | .results = [{name: "syscall/a", copies: 1,
		rounds: [range(7) as $r | (1000 + $r * 200) as $ns
			| {ops: [10, 10, 10], elapsed_ns: [$ns, $ns * 1.5, $ns * spike | . * ($r | f)]}]}];
	{format, version, threshold: 0.015, sides: [side("none"; 1; 1), side("patched"; 1.02 + . / 1000; 9)]}' >ab.json
verdicts slower ab.json
first '(.ratio | near(1.023)) and (.low | near(1.02)) and (.high | near(1.026))'
first '.baseline_ns == 160 and (.side_ns | near(163.68))'
holds out '.threshold == 0.015'
jq .comparisons out >want
expect 0 syscost show ab.json --format json
holds out ".comparisons == $(<want) and (.sides | length) == 2"
expect 0 syscost show ab.json
fits out
has out 'syscall/a 160.0 ns 163.7 ns +2.3% slower +3.68 ns +2.0..+2.6%'
expect 1 syscost compare ab.json --fail-on slower
verdicts same ab.json --threshold 3
expect 0 syscost compare ab.json --threshold 2.4
has out 'inconclusive +3.68 ns +2.0..+2.6% 100 pairs'
lacks out --threshold

# Deferred work counts in full: (1 + 1.5 + 9) / (1 + 1.5 + 1) of the ratio above.
jq '.sides[].results[].deferred = true' ab.json >deferred.json
verdicts slower deferred.json
first '.ratio | near(1.023 * 11.5 / 3.5)'

# Two comparisons take 7 pairs, and four take 8.
jq '.sides += [.sides[0]]' ab.json >three.json
verdicts 'slower same' three.json
jq '.sides[].results |= . + map(.name = "syscall/b")' three.json >four.json
verdicts 'inconclusive inconclusive inconclusive inconclusive' four.json
first '.low == null and .samples_to_settle == 8'
expect 0 syscost show four.json
has out 'takes at least 8 pairs'

mkdir empty broken paired
echo '{' >broken/1.json
cp ab.json paired
for case in 'a.json|two results or more' 'old empty|holds no result' 'old broken|broken/1.json: it is truncated' \
	'old paired|name it on its own' '- -|only once' "old new --threshold 1,5|not '1,5'" \
	"old new --threshold -1|not '-1'" "old new --fail-on faster|not 'faster'" "old new --format go|not 'go'"; do
	read -ra arguments <<<"${case%|*}"
	expect 2 syscost compare "${arguments[@]}" <a.json
	has err "${case#*|}"
done
