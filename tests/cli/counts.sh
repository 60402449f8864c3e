#!/usr/bin/env bash
# Saved instruction counts: their verdicts, and every way to look at them.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

counted '.host.kernel.build_id = "1"' >base.json
against . 'same same' --fail-on more
against 'fstat(.functions.getattr -= 0.5)' 'fewer same' --fail-on more
expect 0 syscost compare base.json new.json --full
has out 'syscall/fstat 409 408.5 -0.5 fewer'

patch='fstat(.functions.getattr += 17 | .functions.lock = 6 | .callers.lock = "getattr" | .events.locked = 2)'
against "$patch" 'more same'
first '.metric == "instructions" and .baseline == 409 and .value == 432 and .events.locked == 2
	and .events.cr3_writes == 0 and .functions == [{name: "getattr", change: 17}, {name: "lock", change: 6}]'
holds out '.functions[0] == {name: "getattr", side: "new.json", rows: {"syscall/fstat": 17}}'
cp new.json patched.json
expect 1 syscost compare base.json patched.json --fail-on more --full
fits out
has out 'syscall/fstat 409 432 +23 more getattr +17, lock +6 +2 locked'
has out 'getattr +17 1 syscall/fstat'
has out 'Counts are not time'
has out 'syscost ab --kernel PATH/bzImage --kernel PATH2/bzImage \ syscall/fstat'
has err '1 of 2 rows does more work syscost: syscall/fstat (+23 instructions, +2 locked)'
expect 0 syscost compare base.json patched.json --format commit
has out '1 more, 0 fewer, 1 same, 0 inconclusive (patched.json against base.json)'
has out 'More: syscall/fstat +5.6%'
has out 'syscall/fstat 409 +23 +5.6% getattr +17, +2 locked'
has out 'getattr: +17 lock: +6 Kernel instructions'
counted '.results[0] |= {name, copies, status: "failed", reason: "it crashed"}' >new.json
expect 1 syscost compare base.json new.json --fail-on more
has out 'it crashed'

# Ranges, and boots.
against 'fstat(.functions.getattr += 5 | varies("getattr"; 10))' 'inconclusive same'
first '.functions == []'
against 'fstat(.functions.getattr += 25 | varies("getattr"; 10))' 'inconclusive same'
against 'fstat(.functions.getattr += 31 | varies("getattr"; 10))' 'more same'
against 'fstat(.functions.fstat += 3 | varies("getattr"; 10))' 'inconclusive same'
first '.functions == [{name: "fstat", change: 3}]'
against "$patch | fstat(.boots = 3)" 'inconclusive same'
first '.functions == [] and (.reason | test("takes 4 boots"))'
against 'fstat(.boots = 1)' 'inconclusive same'
mkdir repeats
for i in 1 2; do counted "$patch | fstat(.boots = 2) | .seed = $i" >"repeats/$i.json"; done
verdicts 'more same' base.json repeats
counted 'fstat(.boots = 2) | .seed = 3' >repeats/3.json
verdicts 'inconclusive same' base.json repeats

# What changes in many rows at once is no chance, and takes fewer boots.
many='.results = [range(40) as $i | row("syscall/\($i)"; {entry: 300, own: 10}) | .count.boots = 3]'
counted "$many" >many.json
counted "$many | .results[].count.functions.entry += 8 | .results[0].count.functions.own += 1" >new.json
expect 0 syscost compare many.json new.json --format json
holds out '[.comparisons[].verdict] | .[0] == "inconclusive" and (.[1:] | unique) == ["more"]'
counted "$many | .results[7].count.functions.own += 1 | .results[].count.boots = 7" >new.json
counted "$many | .results[].count.boots = 7" >many.json
expect 0 syscost compare many.json new.json
has out '1 more, 0 fewer, 39 same, 0 inconclusive'
has out 'own: +1 syscall/7 +0.3%'
has out 'These counts have no calls'
lacks out 'syscall/8 '
expect 0 syscost compare many.json new.json --top 30
has out 'syscall/8 310 310 0 same'
has out 'Left out: 10 of 40 rows.'
expect 0 syscost show many.json --only syscall/7
has out 'own 10 3.2%'
# A row that may have changed does not differ in placement only.
counted "$many"' | .results[].count |= (.boots = 7 | .functions.its_return_thunk = 4)
	| fstat(varies("own"; 5)) | .host.kernel.build_id = "1"' >new.json
expect 0 syscost compare many.json new.json --sort
has out '40 rows that are not known to have changed'
has out 'Inconclusive: syscall/0.'
has out 'padding) differs in syscall/1,'

# Placement.
against 'fstat(.functions.its_return_thunk += 4)' 'same same' --fail-on more
first '.placement == 4 and .difference == 0 and .functions == []'
padded='fstat(.functions.fstat += 2 | .nops.fstat = 2 | .events.nops += 2)'
against "$padded" 'same same'
first '.placement == 2 and .functions == []'
against "$padded | fstat(.functions.getattr -= 1)" 'fewer same'
first '.functions == [{name: "getattr", change: -1}]'
against "$padded | fstat(.functions.getattr += 30 | .functions.entry -= 30)" 'same same'
first '.functions | length == 2'
against "$padded"' | .host.kernel.build_id = "1"' 'more same'
against 'fstat(.functions.its_return_thunk += 4 | .functions.fstat -= 1)' 'fewer same'
first '.difference == -1'
against 'fstat(.functions.its_return_thunk += 4) | .host.mitigations.vulnerabilities.new = "Not affected"' 'same same'
against 'fstat(.functions.its_return_thunk += 4)
	| .host.mitigations.vulnerabilities.indirect_target_selection = "Mitigation: thunks"' 'more same'

# Inlining, alone and with a patch; and a call that is simply gone.
against 'fstat(del(.functions.getattr) | .functions.fstat += 40)' 'same same'
first '.functions == [{name: "fstat", change: 0, moved: {fstat: 40, getattr: -40}}]'
holds out '.functions == []'
against 'fstat(del(.functions.getattr) | .functions.fstat += 57)' 'more same'
expect 0 syscost compare base.json new.json --full
has out 'fstat +17 (code moved between it and getattr)'
verdicts 'fewer same' new.json base.json
first '.functions[0] | .name == "fstat" and .change == -17'
against 'fstat(del(.functions.getattr) | .functions.fstat += 1)' 'fewer same'
first '.functions == [{name: "getattr", change: -40}, {name: "fstat", change: 1}]'
against 'fstat(del(.functions.getattr) | .functions.slow = 500 | .callers.slow = "fstat")' 'more same'
first '.functions == [{name: "slow", change: 500}, {name: "getattr", change: -40}]'

# A count from another machine has a verdict, and one of other work has none.
against "$patch"' | .tool.compiler = "clang 17"' 'more same'
noticed setting
jq '.results[0].calls = "fstat"' base.json >calls.json
jq '.results[0].calls = "newfstatat"' patched.json >new.json
verdicts 'inconclusive same' calls.json new.json

# The suggested command is safe to paste.
counted "$patch"' | .side.append = "a=$(touch pwned) '"'q'"'\né"' >new.json
expect 0 syscost compare base.json new.json
fits out
sed -n '/^  syscost ab/,$p' out | sed '1s/syscost/printf "%s\\0"/' >command.sh
bash command.sh | jq -Rs 'split("\u0000")' >words.json
holds words.json '.[6:9] == ["", "--append", "a=$(touch pwned) '"'q'"'\né"]'

expect 0 syscost show patched.json
fits out
has out 'syscall/fstat 432 exact 2 locked most in entry 300, fstat 60, getattr 57'
expect 0 syscost show patched.json --format csv
has out 'syscall/fstat,1,,measured,432,0,432,432,true,7,2,'
expect 0 syscost compare base.json patched.json --format csv
has out 'syscall/fstat,patched.json,409,432,23,0,more,,2,0,'
expect 0 syscost show patched.json --format go
has out "$(printf 'BenchmarkSyscall/fstat-1\t1\t432 instructions/op')"
jq -s '{format: .[0].format, version: 1, sides: .}' base.json patched.json >both.json
expect 0 syscost show both.json --format callgrind
mv out callgrind.out
if have callgrind_annotate; then
	expect 0 callgrind_annotate --auto=no --show-percs=no --threshold=100 callgrind.out
	has out '80 114 syscall/fstat:getattr'
	[[ ! -s err ]] || fail "callgrind_annotate complains"
fi
if have gnuplot; then
	expect 0 syscost plot both.json
	has out '+23 more'
	has out 'Counts are not time'
	for kind in cost bars; do
		expect 0 syscost plot base.json --kind $kind --sort
		has out 409
	done
	expect 0 syscost report both.json
	has out 'getattr +17, lock +6'
	lacks err 'no change plot'
fi

result 100 >timed.json
while IFS='|' read -r command message; do
	read -ra words <<<"$command"
	expect 2 syscost "${words[@]}"
	has err "$message"
done <<-'EOF'
	compare base.json timed.json|counts and times cannot
	compare base.json base.json --fail-on slower|only 'more' for counts
	compare timed.json timed.json --fail-on more|only 'slower' for times
	show base.json --format gbench|these are counts
	show timed.json --format callgrind|syscost count
	plot base.json --kind latency|needs times
	predict base.json patched.json -- true|needs times
EOF
while IFS='|' read -r damage message; do
	jq "$damage" base.json >bad.json
	expect 2 syscost show bad.json
	has err "$message"
done <<-'EOF'
	.results[0].count.instructions = "many"|syscall/fstat: its count: "instructions"
	.results[0].count.low = 1000|"low"
	.results[0].count.functions.entry = -1|"entry"
	.results[0].count.ranges.functions.entry = [400, 500]|"entry"
	.results[0].count.instructions = 9999|do not add up
	.results[0].count = null|has no count
	.counted = false|if it says "counted"
EOF
