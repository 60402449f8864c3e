# shellcheck shell=bash
# attribute, on a mock guest whose costs are known: see tests/mock-qemu.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_mock_qemu

attribute=(syscost attribute --quick --accel tcg --kernel bzImage)

expect 0 "${attribute[@]}" syscall/getpid control/integer fs/create-fsync -o costs.json \
	--plot costs.gp
mv out table
fits table
has table "emulated"
has table "syscall/getpid: 223.0 ns by default; the largest cost is KPTI"
has table "fs/create-fsync: skipped: the mock cannot"
has table "The switch for Spectre v2 also moves Retbleed"
has table "MDS+TAA share a switch"
has table "L1TF is active, but l1tf=off does not move it"
has table "Only all off removes SSB"
has table "Even all off leaves L1TF on"
has costs.gp "emulated"
no_mock_left

jq .attribution costs.json >attribution
holds attribution '.benchmarks[0] | [.costs[] | [.mitigation, .ns]]
	== [["KPTI", 100], ["Spectre v2", 27], ["MDS+TAA", 30], ["Retbleed", 7], ["zenith", 5]]'
# SSB's 11 ns are in no single cost, and Retbleed's 7 ns are in two.
holds attribution '.benchmarks[0] | .total.ns == 173 and .largest == "KPTI"
	and (.unexplained | [.ns, .ns_low, .ns_high] == [4, 4, 4])
	and (.costs[0].percent - 10000 / 223 | fabs) < 1e-6'
holds attribution '.benchmarks[1] | .largest == null and all(.costs[]; .ns == 0 and (.resolved | not))'
holds attribution '.benchmarks[2] | .costs == [] and .total == null'
holds attribution '[.immovable[].name] == ["SSB", "L1TF"]'

expect 0 syscost show costs.json
cmp out table || fail "show differs from attribute"
expect 0 syscost show costs.json --format json
cmp out costs.json || fail "the JSON does not survive being read"
expect 0 syscost show costs.json --format csv
has out "syscall/getpid,1,unexplained,4,4,4,"
has out "emulated"
expect 0 syscost show costs.json --format markdown
has out "| KPTI |"
expect 0 syscost report costs.json -o page.html
has page.html "the largest cost is KPTI"

if have gnuplot; then
	expect 0 syscost plot costs.json
	has out "What each mitigation costs"
	grep -qE '^syscall/getpid +\|#{8,}\*+o+' out || fail "the bars are not stacked"
	expect 0 syscost plot costs.json -o costs.svg
	has costs.svg "MDS+TAA"
	has costs.svg "emulated"
	expect 0 syscost plot costs.json --only fs
fi

# Files that were cut short or edited.
jq '.sides[].results[].rounds |= .[:3]' costs.json >few.json
expect 0 syscost show few.json
has out "too few for intervals"
lacks out "largest"
for edit in 'del(.sides[2].results[0])' 'del(.sides[0].results[0])' '.sides[].host = null' \
	'.sides[1].results[0].rounds |= .[:2]' '.sides[].results[0].rounds = []' \
	'.sides[].side.attribute |= {role, immovable: [1], mitigations: 2}' 'del(.sides[-1])'; do
	jq "$edit" costs.json >edited.json
	expect 0 syscost show edited.json
	expect 0 syscost show edited.json --format json
	expect 0 syscost plot edited.json -o edited.dat
done

expect 2 "${attribute[@]}" syscall/getpid --pairs 9
has err "at least 10"
expect 1 "${attribute[@]}" syscall/getpid --append mitigations=off
has err "nothing to attribute"
expect 1 "${attribute[@]}" syscall/getpid --append mock.panic
has err "panicked"
has err "boot message 50"
no_mock_left
expect 2 syscost attribute syscall/getpid
has err "needs --kernel"
expect 2 "${attribute[@]}" --plot costs.doc
[[ ! -s qemu.pids ]] || fail "a bad --plot was found only after booting"
