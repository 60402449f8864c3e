#!/usr/bin/env bash
# UnixBench's reports in show and compare. The project's own samples have round indexes.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
cp "$SYSCOST_SOURCE"/tests/data/unixbench/* .

FIGURES='[.indexes, (.results | map([.name, .run, .copies, .ops_per_s])), .host, .warnings]'
ROUNDED='walk(if type == "number" then . * 1000 | round else . end)'

# Prints the file as people save it.
form() {
	case $1 in
	crlf) sed 's/$/\r/' "$2" ;;
	bom) printf '\xef\xbb\xbf' && cat "$2" ;;
	utf16le) printf '\xff\xfe' && form crlf "$2" | iconv -f UTF-8 -t UTF-16LE ;;
	utf16be) printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE "$2" ;;
	nbsp) LC_ALL=C sed 's/ /\xc2\xa0/g' "$2" ;;
	quoted) sed 's/^/> > /' "$2" ;;
	esac
}

# Every form reads like the clean file, and so do its conversion and its reprint.
check_forms() {
	local name
	expect 0 syscost show "$1" --format json
	mv out clean.json
	for name in crlf bom utf16le utf16be nbsp quoted; do
		form "$name" "$1" | syscost show - --format json 2>err >"$name.json" || fail "$1 as $name"
	done
	expect 0 syscost show clean.json --format json
	[[ $(jq -c "$ROUNDED" clean.json out | uniq | wc -l) == 1 ]] ||
		fail "$1 changes when its conversion is loaded"
	jq -c "$FIGURES" clean.json {crlf,bom,utf16le,utf16be,nbsp,quoted}.json | uniq >distinct
	[[ $(wc -l <distinct) == 1 ]] || fail "the forms of $1 differ"

	syscost show clean.json --format unixbench 2>err | syscost show - --format json 2>err >again.json
	[[ $(jq -c "$FIGURES | .[1:3] | $ROUNDED" clean.json again.json | uniq | wc -l) == 1 ]] || fail "$1 reprinted differs"
}

check_forms two-passes.txt
holds clean.json '.indexes | map([.copies, (.system | round), (.unixbench | round), .printed])
	== [[1, 1000, 1122, 1122.5], [4, 3000, 3367, 3367.4]]'
holds clean.json '.results[] | select(.name == "unixbench/syscall" and .copies == 4)
	| .ops_per_s == 2250000 and .run == 2'
holds clean.json '.host.mitigations | .kpti == "unknown" and .retpoline == "unknown"'
holds clean.json '.warnings == [] and .host.kernel.release == "4.14.11-test"'
lacks clean.json example
sed 's/^/[   12.345678] /' two-passes.txt >console.log
expect 0 syscost show console.log --format json
cmp -s out clean.json || fail "a console's time stamps change the report"
expect 0 syscost show two-passes.txt --format unixbench
diff <(sed -n '/^---/,$p' two-passes.txt | grep '^[A-Z]') <(sed -n '/^---/,$p' out | grep '^[A-Z]') ||
	fail 'the reprint is not the report'
expect 0 syscost show two-passes.txt
has out 'system index 4 2 3000.0 UnixBench score 4 2 3367.4 3367.4'
fits out

# Passes with different copies are one result, and compare with those of another report.
expect 2 syscost compare two-passes.txt
sed '/^System Call/s/ 750000.0/ 375000.0/' two-passes.txt >slower.txt
expect 0 syscost compare two-passes.txt slower.txt
has out 'unixbench/syscall 1.333 us 2.667 us +100% 50.0%'
has out 'system index 1000.0 933.0 93.3%'
has out 'overall, all 12 tests 94.4%'
has out 'system index x4 3000.0 3000.0 100.0%'
has err 'the printed score, 1122.5, differs from the 1059.5'
fits out
cat two-passes.txt slower.txt >both.txt
expect 0 syscost compare both.txt --format json
holds out '(.comparisons | length) == 24 and (.indexes | map(.overall_percent | round)) == [94, 100]'

# A before and an after in one mail. Shell 16 halves, but is in no mean.
check_forms mail.txt
holds clean.json '.indexes | map([.run, .copies, .system, (.unixbench | round)])
	== [[1, 8, null, 2000], [2, 8, null, 1000]]'
for file in mail.txt clean.json; do
	expect 0 syscost compare "$file"
	has out "$file run 2 (With it)"
	has out 'geomean x8 +100% 50.0%'
	has out 'partial score, 2 tests x8 2000.0 1000.0 50.0%'
	fits out
done

mkdir repeats
cp mail.txt repeats
expect 0 syscost compare repeats two-passes.txt
has err 'repeats/mail.txt holds several runs, which count as repeats here'

# Copies that the text does not give.
grep -v './Run' mail.txt | sed '/With it/,$d' >unsaid.txt
sed -n '/With it/,$p' mail.txt | sed '1i running 8 parallel copies of tests' >said.txt
expect 0 syscost show unsaid.txt --format json
holds out '[.results[].copies, .indexes[].copies] | all(. == null)'
expect 0 syscost compare unsaid.txt said.txt --format json
holds out '.comparisons | map(.ratio | round) == [1, 2, 4]'
has err 'is taken to have had 8'
lacks err 'assume one copy'
expect 0 syscost compare unsaid.txt two-passes.txt
has err "put the line 'running N parallel copies of tests' above it"

echo 'Pipe Throughput fell by half.' >prose.txt
expect 2 syscost show prose.txt
has err 'prose.txt: it is not JSON, so it is not a syscost result, and there is no UnixBench report'
echo '{"format": "syscost-result", "version": 1, "results": []}' >other.json
expect 2 syscost show other.json --format unixbench
has err 'needs rows of the unixbench suite'

# Notices survive the trip through UnixBench's format, and stay with their own runs.
jq -n '{format: "syscost-result", version: 1,
	results: [{name: "unixbench/pipe", copies: (1, 2), ns_per_op: 500}]}' >real.json
for notice in emulated partial; do
	jq ".$notice = true" real.json | syscost show - --format unixbench >noticed.txt
	syscost show noticed.txt --format unixbench >again.txt
	for file in noticed.txt again.txt; do
		expect 0 syscost show $file --format json
		holds out ".$notice and .emulated != .partial"
	done
done
jq '.emulated = true' real.json | syscost show - --format unixbench >both.txt
syscost show real.json --format unixbench >>both.txt
expect 0 syscost compare both.txt
has out 'emulated: direction only'
has err 'differ in emulation (yes against no)'

real=$SHARED_DATA/unixbench
if [[ ! -d $real ]]; then
	leave_out "there is no ../shared/data/unixbench"
	exit 0
fi

while IFS=$'\t' read -r name _ copies scores calls _; do
	case $name in
	name) continue ;;
	41wht* | aborted*)
		expect 2 syscost show "$real/$name.txt"
		has err "$([[ $name == aborted* ]] && echo aborted || echo 'other baselines')"
		continue
		;;
	esac
	check_forms "$real/$name.txt"
	lacks clean.json differs
	holds clean.json "def numbers: . / \",\" | map(tonumber? // null);
		. as \$read | [\"$copies\", \"$scores\", \"$calls\"] | map(numbers) | transpose | map(select(.[1]))
		| length == (\$read.indexes | length) and ([., \$read.indexes] | transpose | all(.[0] as \$want | .[1]
			| .run as \$run | .copies == \$want[0] and (.unixbench - \$want[1] | fabs) < 0.11
			and [\$read.results[] | select(.run == \$run and .name == \"unixbench/syscall\")][0].ops_per_s == \$want[2]))"
done <"$real/index.tsv"

expect 0 syscost compare "$real"/ec2-2018-{before,after}.txt
has out 'UnixBench score x2 2534.9 1893.4 74.7%'
has out 'overall, all 12 tests x2 74.7%'
grep -q 'unixbench/syscall .* 40.3%' out || fail 'system calls'
grep -q 'unixbench/pipe .* 57.0%' out || fail 'pipe'
fits out
expect 0 syscost compare "$real/lkml-quoted-wrapped-shell1.txt" --format json
holds out '.comparisons | map([.copies, (.throughput_percent | round)]) == [[1, 127], [96, 95]]'
