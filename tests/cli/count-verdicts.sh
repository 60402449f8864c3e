#!/usr/bin/env bash
# The table, the summary, the plot and the gate give a count one verdict, and no figure without one.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

counted '.host.kernel.build_id = "1"' >base.json

# outputs: puts all that a person reads about base.json and new.json into ./all.
outputs() {
	local format

	for format in table commit markdown; do
		syscost compare base.json new.json --format $format
	done >all 2>err
	syscost compare base.json new.json --full >>all 2>err
	syscost report base.json new.json >>all 2>err
	! have gnuplot || syscost plot base.json new.json >>all 2>err
}

# An event that stalls the CPU outweighs any saving.
for event in locked=locked fences=fence verw=VERW cr3_writes='CR3 write' msr_accesses='MSR access' \
	tlb_invalidations='TLB invalidation'; do
	against "fstat(.functions.getattr -= 9 | .events.${event%=*} = 1)" 'more same'
	first '.instructions_verdict == "fewer" and .difference == -9'
	expect 1 syscost compare base.json new.json --fail-on more --full
	has out '1 more, 0 fewer, 1 same'
	has out "syscall/fstat 409 400 -9 more more costly events, though fewer instructions: +1 ${event#*=}"
	has err "1 of 2 rows does more work syscost: syscall/fstat (-9 instructions, +1 ${event#*=})"
	expect 0 syscost compare base.json new.json --format commit
	has out "syscall/fstat 409 -9 -2.2% +1 ${event#*=}"
done
verdicts 'more same' new.json base.json
# The others decide only a tie.
against 'fstat(.functions.getattr -= 9 | .events.thunks = 1)' 'fewer same' --fail-on more
against 'fstat(.events.thunks = 1)' 'more same'
counted 'fstat(.events.locked = 1)' >new.json
verdicts 'same same' new.json base.json --fail-on more

# An event can repeat in a row whose instructions do not.
against 'fstat(.events.locked = 1 | .functions.getattr += 777 | varies("getattr"; 500))' 'more same'
expect 1 syscost compare base.json new.json --fail-on more
has err '1 of 2 rows does more work syscost: syscall/fstat (+1 locked)'
outputs
has all 'syscall/fstat 409 varies +1 locked'
lacks all +777
# One that does not repeat only warns.
against 'fstat(.events.locked = 1 | varies("getattr"; 10) | .ranges.events.locked = [0, 1])' \
	'inconclusive same' --fail-on more
has err 'could not judge 1 of 2 rows'

# A patch adds 56 to both rows, and noise adds 777 to one.
against '.results[].count.functions.entry += 56 | fstat(.functions.getattr += 777 | varies("getattr"; 500))' \
	'inconclusive more'
holds out '.functions == [{name: "entry", side: "new.json", rows: {"syscall/getpid": 56}}]'
outputs
has all 'syscall/getpid 300 +56 +18.7% entry +56'
has all 'may be chance: entry +56'
lacks all +833
lacks all +777
expect 0 syscost compare base.json new.json --format commit
lacks out syscall/fstat

# The columns subtract, whatever the placement of code adds.
against 'fstat(.functions.its_return_thunk += 7 | .functions.fstat -= 7)' 'fewer same'
expect 0 syscost compare base.json new.json --full
has out 'syscall/fstat 409 402 -7 fewer'
has out 'is 409 with +7 from the placement of code'

# A row that grew is put down to a function that grew.
against 'fstat(.functions += {entry: 270, fstat: 85, getattr: 60})' 'more same'
expect 0 syscost compare base.json new.json
has out 'syscall/fstat 409 +15 +3.7% fstat +25, getattr +20 entry: -30'
if have gnuplot; then
	expect 0 syscost plot base.json new.json -o change.svg
	has change.svg 'fstat +25'
fi

# A number stays with what it counts.
against 'fstat(.functions.a_function_with_a_long_name = 9 | .events.locked = 1)' 'more same'
expect 0 syscost compare base.json new.json --format commit
grep -q '+1 locked' out || fail "the event is parted from its number"

# The suggested command keeps all that tells the sides apart.
counted '.side += {memory_mib: 1024, modules: "a.ko debug=1"}' >base.json
against '.side += {memory_mib: 4096, modules: "a.ko debug=1"} | fstat(.functions.fstat += 1)' 'more same'
expect 0 syscost compare base.json new.json
tr -d "\\" <out >joined
has joined "--memory 1024 --memory 4096 --modules 'PATH/a.ko debug=1'"

# Counts that were made differently get no verdict, and the gate does not pass them.
today='.side += {qemu: "11.1.4", count_method: 2} | .host.kernel.release = "7.3.8"'
grown='.results[].count.functions.entry += 5'
counted "$today" >base.json
against "$today | $grown"' | .side.qemu = "11.1.7"' 'more more'
while IFS='|' read -r change cause; do
	against "$today | $grown | $change" 'inconclusive inconclusive'
	expect 1 syscost compare base.json new.json --fail-on more
	has err "$cause"
	has err 'Count both sides anew'
	outputs
	lacks all 'entry +5'
done <<-'EOF'
	.side.qemu = "10.0.2"|QEMU's version
	.side.count_method = 3|method of counting
EOF
counted "$today"' | fstat(.program = "aa")' >base.json
against "$today | $grown"' | fstat(.program = "aa")' 'more more'
against "$today | $grown"' | fstat(.program = "bb")' 'inconclusive more'
first '.reason | test("the build of syscost")'

# Release 0.2.0 counted 6.1 rightly, and 7.3 wrongly: not even two such counts can be compared.
released=$SYSCOST_SOURCE/tests/data/dfce8ec
expect 0 syscost show "$released/count.json" --format json
noticed miscounted
expect 1 syscost compare "$released/count.json" "$released/count.json" --fail-on more
has err 'missed the deferred work and the retpolines of Linux 6.16 and later'
expect 0 syscost show "$released/count-sides.json" --format json
holds out '.comparisons[0].verdict == "more" and all(.notices[]; .code != "miscounted")'
jq '.sides[1].side.append = "pti=on nolapic"' "$released/count-sides.json" >new.json
verdicts 'inconclusive inconclusive inconclusive' new.json
has out 'counted the timer interrupts'
