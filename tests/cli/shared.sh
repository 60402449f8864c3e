#!/usr/bin/env bash
# Verdicts on shared lines go by what the data is, in every output, gate and history.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../nights.sh
. "$(dirname "$0")/../nights.sh"

# judged VERDICT 'BASELINE ITEMS' 'SIDE ITEMS' [FILTER]
judged() {
	counted ".results[0].copies = 2 | fstat(shares([$2]))" >base.json
	counted ".results[0].copies = 2 | fstat(shares([$3]) | ${4:-.})" >new.json
	verdicts 'same same' base.json new.json
	first ".shared_lines.verdict == \"$1\""
}

lock='variable("a_lock"; "take")' count='heap("get")'
judged more "$count" "$count, ($lock | .places.take = \"fs/locks.c:7\")"
first '.shared_lines | .baseline == 1 and .value == 2 and .new == ["a_lock"] and .gone == []'
holds out '.comparisons[1].shared_lines == null'
expect 1 syscost compare base.json new.json --fail-on more
fits out
has out 'In shared cache lines: 1 more, 0 fewer, 0 same'
has out 'a_lock: newly shared between CPUs written by take (fs/locks.c:7) syscall/fstat x2'
has out 'can no longer scale freely; counts cannot say how badly'
has out '--copies all'
lacks out 'instructions change'
has err 'syscall/fstat x2 shared lines (new: a_lock)'
expect 0 syscost compare base.json new.json --fail-on more --ignore syscall/fstat
for format in commit markdown; do
	expect 0 syscost compare base.json new.json --format $format
	has out 'newly shared between CPUs'
done
expect 0 syscost compare base.json new.json --format csv
has out 'shared_lines_verdict'
expect 0 syscost report base.json new.json
has out 'fs/locks.c:7'
expect 0 syscost compare new.json base.json --fail-on more
has out 'a_lock: no longer shared'
expect 0 syscost show new.json
fits out
has out 'shared, though each task has its own objects rows a_lock 1'
has out 'heap written by get 1'
if have gnuplot; then
	expect 0 syscost plot new.json
	has out 'Shared cache lines'
	has out 'a_lock'
	expect 0 syscost plot base.json new.json
	has out 'new: a_lock'
	counted '.results[0].copies = 2 | fstat(shares([range(30) | variable("lock\(.)"; "take")]))' >many.json
	for top in 1:25 all:30; do
		expect 0 syscost plot many.json --top "${top%:*}"
		[[ $(grep -c '^lock' out) == "${top#*:}" ]] || fail "--top ${top%:*} did not draw ${top#*:}"
	done
fi

# Neither a total nor an offset decides, and nothing makes up for a new line.
judged same "$count, $lock" "($count | .lines = 2), ($lock | .offset = 64)"
expect 0 syscost compare base.json new.json --fail-on more
has out 'No cache line is newly shared between CPUs, in 1 row'
judged more "$count, heap(\"put\")" "$lock"
judged more "$lock" "$lock, variable(\"other\"; \"take\")"
judged same "$lock" "$lock | .writers = [\"renamed\"]"
judged same "$lock | .data = null | .symbol = null" "$lock"
expect 0 syscost show base.json
has out 'CONFIG_KALLSYMS_ALL'
judged inconclusive "$count" 'heap("renamed")'
judged inconclusive "$count" 'heap("renamed")' '.shared.boots = 1'
first '.shared_lines.reason | test("it takes 3 boots")'
judged inconclusive "$lock" 'variable("renamed"; "take")'
both='(heap("get") | .writers += ["stamp"])' seen='.readers = ["complete"]'
judged inconclusive "$both, (heap(\"stamp\") | $seen)" "$both, (heap(\"earlier\") | $seen)"
judged inconclusive "$both, (heap(\"earlier\") | $seen)" "$both, (heap(\"stamp\") | $seen)"
judged more "(heap(\"stamp\") | $seen)" "(heap(\"stamp\", \"earlier\") | $seen)"

# It has to be in every boot of one side, in none of the other, and in enough.
judged same '' '' ".shared.sometimes = [$lock]"
judged inconclusive "$lock" '' ".shared.sometimes = [$lock]"
judged inconclusive '' "$lock" '.shared.boots = 2'
first '.shared_lines.new == []'
expect 1 syscost compare base.json new.json --fail-on more
lacks out a_lock
has err 'seems to have grown in shared lines'
mkdir runs
counted ".started = \"2018-01-01\" | .results[0].copies = 2 | fstat(shares([$lock]))" >runs/1.json
counted '.started = "2018-01-02" | .results[0].copies = 2 | fstat(shares([]))' >runs/2.json
verdicts 'same same' base.json runs --fail-on more

# A bystander has to bring bytes with it, and a neighbour is placement.
judged more "$count" "$count | beside(\"look\"; 8)"
first '.shared_lines.new_bystanders == ["heap written by get"]'
judged fewer "$count | beside(\"look\"; 8)" "$count"
judged same "$count | beside(\"look\"; 8)" "$count | beside(\"renamed\"; 8)"
judged same "$count | .passers = [\"look\"]" "$count | beside(\"look\"; 8)"
judged same "$lock" "$lock | beside(\"look\"; 8) | .alignment = 32"
judged same '' "$lock | .true_sharing = false"
judged same "$lock" "$lock | .neighbours = [\"setting\"]"
first '.shared_lines.placement == ["a_lock"]'

for damage in '.writers = []' '.writers = [1]' '.places.take = 7' '.bystander_bytes = ["a"]'; do
	counted "fstat(shares([$lock | $damage]))" >bad.json
	expect 2 syscost show bad.json
	has err 'its count'
done

nights d 9 "$SHARES counted(shares([$count, ($lock | select(\$i == 1 or \$i >= 6))]) | .shared.boots = 2)"
steps '6 more open'
holds out '.steps[0] | .event == "shared_lines" and .shared == "new: a_lock"'
described out history
expect 1 syscost history d --fail-on more
fits out
has out 'Shared lines of syscall/a: new: a_lock'
has err 'has come to share a cache line'
nights d 9 "$SHARES counted(shares([$lock | select(\$i >= 3 and \$i < 6)]))"
steps '3 more undone, 6 fewer null' --fail-on more
