#!/usr/bin/env bash
# What is said of causes: on one screen, in a commit message, for a series, and to other programs.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../trees.sh
. "$(dirname "$0")/../trees.sh"

# 40 rows, each with a function of its own. All lose an instruction, and twelve gain some.
rows='.command = "syscost count --kernel PATH/bzImage syscalls" | .results = [range(40) as $i | .results[0]
	| .name = "syscall/r\($i)" | .count |= (.calls += [[1, "f\($i)", 1, 50 + gain($i)]]
		| .functions["f\($i)"] = .calls[-1][3] | .instructions = (.functions | add) | del(.low, .high))]'
tree base.json '0 entry 1 300' "def gain(\$i): 0; $rows"
tree new.json '0 entry 1 299' "def gain(\$i): if \$i < 12 then 10.5 + \$i else 0 end; $rows"
expect 0 syscost compare base.json new.json
fits out
(($(wc -l <out) <= 35)) || fail "it takes $(wc -l <out) lines"
has out 'More: syscall/r11 +5.9%, syscall/r10 +5.6%, and 10 more'
has out 'f11: +21.5 syscall/r11 +6.1%'
has out 'entry: -1 in nearly every row (40)'
has out 'and 6 more causes, of at most 16 in a row'
lacks out 'f5:'
expect 0 syscost compare base.json new.json --full
has out 'f0: +10.5'
has out 'syscall/r39 350 349 -1 fewer'
expect 0 syscost compare base.json new.json --format commit
(($(wc -l <out) <= 15)) || fail "it takes $(wc -l <out) lines"
has out 'syscall/r11 +5.9%'
has out 'f11: +22'
lacks out 21.5
lacks out Jan

# A series says which side moved a row, and why.
tree 6.1.json '0 entry 1 300, 1 write 1 100'
tree 6.2.json '0 entry 1 340, 1 write 1 100'
tree 6.3.json '0 entry 1 340, 1 write 1 100'
tree 6.4.json '0 entry 1 340, 1 write 1 70, 2 a;b 1 5'
expect 0 syscost compare 6.?.json --series
fits out
has out 'syscall/write: 6.2 400 +40 +10.0% entry +40 6.4 440 -25 -5.7% write -25'
verdicts 'more more more' 6.?.json
verdicts 'more same fewer' 6.?.json --series
holds out '.series and [.comparisons[].against] == ["6.1.json", "6.2.json", "6.3.json"]
	and [.causes[] | .side, .function] == ["6.2.json", "entry", "6.4.json", "write"]'
jq -s '{format: .[0].format, version: 1, series: true, sides: .}' 6.?.json >series.json
verdicts 'more same fewer' series.json
expect 0 syscost show series.json --format csv
has out 'side 3,440,440,0,0,same'
expect 0 syscost plot 6.?.json --series -o trend.dat
has trend.dat '+40 in 6.2.json: entry +40'
expect 0 syscost plot series.json --kind trend -o trend.dat
has trend.dat '+40 in side 2'

jq '.sides |= .[2:]' series.json >two.json
expect 0 syscost show two.json --format folded
diff - out <<-'EOF' || fail "the stacks differ"
	syscall/write;entry 680 680
	syscall/write;entry;write 200 140
	syscall/write;entry;write;a:b 0 10
EOF
expect 0 syscost show 6.1.json --format folded
has out 'syscall/write;entry 600 syscall/write;entry;write 200'
expect 0 syscost show two.json --format callgrind
has out 'fn=entry 0 680 680 cfi=syscall/write cfn=write calls=2 0 0 200 150'

if have gnuplot; then
	expect 0 syscost plot two.json --kind calls
	has out 'entry xxxx'
	has out '415 -25 . write'
	has out '5 +5'
	expect 0 syscost plot 6.1.json --kind calls -o calls.svg
	has calls.svg '. write'
	expect 0 syscost report two.json
	has out 'Call tree'
	has out '<b>write:</b> -25'
	expect 0 syscost plot series.json
	has out '+40 in side 2: entry +40'
fi

result 100 >timed.json
counted >flat.json
while IFS='|' read -r command message; do
	read -ra words <<<"$command"
	expect 2 syscost "${words[@]}"
	has err "$message"
done <<-'EOF'
	show series.json --format folded|holds 2 sides at most
	show timed.json --format folded|syscost count
	show timed.json --function f|--function is for the results of 'syscost count'
	compare timed.json timed.json --series|--series is for the results of 'syscost count'
	show two.json --function write --format commit|--function has no --format commit
	plot flat.json --kind calls|needs a count that has recorded calls
EOF
