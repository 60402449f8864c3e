#!/usr/bin/env bash
# A comparison opens with what moved, and picking rows changes only which of them are shown.
source "$(dirname "$0")/../lib.sh"
source "$SYSCOST_SOURCE/tests/pictures.sh"

# noisy's middle is the furthest out of all, but its pairs disagree.
# shellcheck disable=SC2016
TABLE='def varied($name; $ratios): rounds($name; 100) | .rounds = [range(16) as $i |
		{ops: [1000], elapsed_ns: [1e5 * $ratios[$i % ($ratios | length)]]}];
	def side($title; $rows): result($title; [$rows | to_entries[] |
		if .value then varied(.key; .value) else absent(.key; "failed"; "no space") end]);
	def against($rows): ab([side("old"; $rows | map_values([1])), side("new"; $rows)]);
	def mixed: {"g/noisy": [0.7, 1.9, 1.9], "syscall/getpid": [1.002], "g/faster": [0.5], "g/slower": [1.04],
		"g/slowest": [1.2], "g/leaning": [1.002, 1.005, 1.005, 1.03], "h/broken": null, "h/same": [1]};'
ORDER='h/broken g/slowest g/slower g/faster g/leaning syscall/getpid h/same g/noisy'
TALLY='2 slower, 1 faster, 2 same, 2 inconclusive, 1 failed'
make_file ab.json "$TABLE against(mixed)"

# names FILE: the rows that it mentions, in the order of their first mention.
names() {
	grep -oE '\b(g|h|syscall)/[a-z0-9]+' "$1" | awk '!seen[$0]++' | paste -sd ' '
}

# opens COUNT TEXT: it is within so many lines of the output's start.
opens() {
	head -n "$1" out >start
	has start "$2"
}

expect 0 syscost show ab.json
fits out
opens 1 "$TALLY (new against old)"
opens 7 "h/broken 100 ns failed g/slowest 100 ns +20.0% +20.0..+20.0% slower"
[[ $(names start) == 'h/broken g/slowest g/slower g/faster' ]] || fail "the opening lists $(names start)"
expect 0 syscost compare ab.json --format markdown
opens 1 "$TALLY"
expect 0 syscost show ab.json --format json
mv out whole.json
holds whole.json '.left_out == 0 and .tally == [{side: "new", slower: 2, faster: 1, same: 2, inconclusive: 2,
	descriptive: 0, failed: 1, not_compared: 0}]'

# picks NAMES OPTION...: every command shows these rows, in this order, and says what it left out.
picks() {
	local command left=$((8 - $(wc -w <<<"$1")))

	for command in show compare; do
		expect 0 syscost $command ab.json "${@:2}"
		opens 1 "$TALLY"
		sed -n '/^Baseline/,$p' out >rows
		[[ $(names rows) == "$1" ]] || fail "$command ${*:2} shows $(names rows)"
		((!left)) || has out "Left out: $left of 8 rows."
	done
	expect 0 syscost compare ab.json --format csv "${@:2}"
	[[ $(names out) == "$1" ]] || fail "the CSV of ${*:2} has $(names out)"
	((!left)) || has err "left out $left of 8 rows"
	expect 0 syscost show ab.json --format json "${@:2}"
	[[ $(jq --slurpfile all whole.json --arg names "$1" --argjson left $left '$all[0] as $all |
		(.comparisons | map(.name) | join(" ")) == $names and .comparisons - $all.comparisons == [] and
		.left_out == $left and del(.comparisons, .left_out) == ($all | del(.comparisons, .left_out))' out) == true ]] ||
		fail "${*:2} changed more in the JSON than its choice of comparisons"
	expect 0 syscost plot ab.json -o plot.dat "${@:2}"
	[[ $(names plot.dat) == "$1" ]] || fail "the plot of ${*:2} has $(names plot.dat)"
	((!left)) || has plot.dat "Left out: $left of 8 rows."
	expect 0 env PATH=/nowhere "$SYSCOST_BUILD/syscost" report ab.json "${@:2}"
	sed -n '/id="comparison"/,$p' out >rows
	[[ $(names rows) == "$1" ]] || fail "the page of ${*:2} has $(names rows)"
	((!left)) || has out "Left out: $left of 8 rows."
}

picks "$ORDER" --sort
picks 'g/faster g/slower g/slowest h/broken' --changed
picks 'syscall/getpid h/broken h/same' --only core --only h
picks 'g/slowest g/slower' --only 'g/*er*' --only g/slowest --top 2
picks '' --only h/same --changed

expect 1 syscost compare ab.json --only h/same --fail-on slower
has out 'Left out: 7 of 8 rows. Of those, 4 changed.'
expect 0 syscost show ab.json --only g/faster --format go
[[ $(grep -c '^BenchmarkG/faster' out) == 32 && $(grep -c '^Benchmark' out) == 32 ]] || fail "wrong export"

# 200 rows moved, and none did.
make_file many.json "$TABLE"' against([range(200) | {"g/\(.)": [1.1 + . / 100]}] | add)'
expect 0 syscost show many.json
opens 10 'g/194 100 ns +204% +204..+204% slower and 194 more below'
make_file still.json "$TABLE"' against([range(30) | {"g/\(.)": [0.7, 1.9, 1.9]}, {"h/\(.)": [1]}] | add)'
expect 0 syscost show still.json
opens 2 '0 slower, 0 faster, 30 same, 30 inconclusive (new against old) No row is known to have changed.'

# A plot of them is one page, and noise does not lead it.
expect 0 syscost plot many.json -o plot.dat
[[ $(names plot.dat) == "$(echo g/{199..150})" ]] || fail "the plot has $(names plot.dat)"
has plot.dat 'Left out: 150 of 200 rows. --top all'
jq '.sides[1].results[-1].rounds[].elapsed_ns[0] *= 1.037' still.json >one.json
expect 0 syscost plot one.json -o plot.dat
[[ $(names plot.dat) == "$(echo h/29 h/{0..13})" ]] || fail "the plot has $(names plot.dat)"

# Banners come before any figure, and on the page so do the summary and the warnings.
jq '.sides[] |= (.partial = true | .emulated = true | .warnings = ["turbo is on"])' ab.json >doubtful.json
expect 0 syscost show doubtful.json
opens 5 "that finished. These times are emulated: direction only. $TALLY"
expect 0 env PATH=/nowhere "$SYSCOST_BUILD/syscost" report doubtful.json
[[ $(tr '\n' ' ' <out) == *'are emulated'*"$TALLY"*g/slowest*'turbo is on'*'id="plots"'* ]] || fail "the page's order"

# Several sides have a tally each, and a row is picked for any of them.
make_file three.json "$TABLE"' against(mixed) | .sides += [side("third"; mixed | map_values([1]) | .["h/same"] = [3])]'
expect 0 syscost show three.json --top 2
opens 9 "Against old: new: $TALLY third: 1 slower, 0 faster, 7 same, 0 inconclusive"
has start 'h/same third 100 ns +200%'

# Descriptive rows have no tally of verdicts, and have changed if they are beyond the threshold.
make_file before.json 'core("before"; 1)'
make_file after.json 'core("after"; 1.25)'
expect 0 syscost compare before.json after.json --changed
opens 1 '3 descriptive, 1 failed, 1 not compared (after against before)'
opens 7 'syscall/getpid 100 ns +25.0% descriptive'
lacks out syscall/open
expect 0 syscost compare before.json after.json --changed --threshold 30
lacks out syscall/getpid

# One result sorts by cost, and its rows keep what they take from those that are left out.
expect 0 syscost show before.json --top 2 --format csv
[[ $(cut -d, -f1 out | paste -sd ' ') == 'name fs/job syscall/open' ]] || fail "not the dearest two"
make_file twins.json 'result("x"; [rounds("g/plain"; 100), rounds("g/more"; 300) + {twin: "g/plain"}])'
expect 0 syscost show twins.json --only g/more
has out 'over g/plain'
has out 'Left out: 1 of 2 rows.'
expect 0 syscost show twins.json --only g/more --format json
holds out '.results | length == 2'
has err 'holds the whole result'

# An index, and the intervals of an attribution, are those of all rows.
old=$SYSCOST_SOURCE/tests/data/0d23776
expect 0 syscost show "$old/unixbench.json"
score=$(grep -m1 '^system index' out)
expect 0 syscost show "$old/unixbench.json" --top 1
has out "$score"
expect 0 syscost show "$old/attribute.json" --format csv
grep '^syscall/getpid,' out >wanted
expect 0 syscost show "$old/attribute.json" --format csv --only syscall/getpid
tail -n +2 out | cmp - wanted || fail "picking changed the attribution"

# ab picks what it prints, and saves everything. --only reads a pattern as the operands do.
expect 0 syscost ab --quick --pairs 7 syscall/getpid syscall/close --only syscall/close -o saved.json
has out 'Left out: 1 of 2 rows.'
holds saved.json '.left_out == 0 and (.comparisons | length) == 2'

while IFS='|' read -r command message; do
	read -ra words <<<"$command"
	expect 2 syscost "${words[@]}"
	has err "$message"
	[[ ! -s out && ! -e never ]] || fail "$command was refused too late"
done <<-'EOF'
	ab -o never/ --only syscall/getpdi|--only: no row matches 'syscall/getpdi'; did you mean 'syscall/getpid'?
	ab -o never/ syscall/getpid --only process|no row matches 'process'
	ab -o never/ --top 0|--top takes a whole number from 1
	compare ab.json --top many|or 'all', not 'many'
	report ab.json --only sweeps|no row matches 'sweeps'
	show before.json --changed|--changed needs two sides or more
	plot before.json --changed|--changed needs two sides or more
EOF

need gnuplot
expect 0 syscost plot ab.json --only h/same --changed
has out 'None of these rows is known to have changed.'
