#!/usr/bin/env bash
# ab --budget, and large tables whose rows leave as they settle.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# refused MESSAGE OPTION...
refused() {
	expect 2 syscost ab syscall/getpid "${@:2}"
	has err "$1"
}

refused '--budget takes a number from 1' --budget 0
refused '--budget takes a number from 1' --budget 1m
refused 'give it or --pairs' --budget 5 --pairs 9
refused 'goes by time alone' --budget 5 --latency

cp "$SYSCOST_SOURCE/tests/undisturbed" .

expect 1 syscost-test ab --budget 20 --threshold 50 --fail-on slower -o ab.json \
	--wrap ./undisturbed --wrap './undisturbed env PLANTED_PERCENT=200' test/paced/plain control/integer
fits out
holds ab.json '.sides | all(.adaptive and .budget_s == 20) and (.[0].command | contains("--budget 20"))'
holds ab.json '[.comparisons[].verdict] == ["slower", "same"] and .samples_needed == 8'
holds ab.json '.comparisons | all(.samples >= 8 and (.screened | not) and .could_hide == null)'
cp out table
expect 0 syscost show ab.json
cmp out table || fail "show prints another table than ab did"
described ab.json

# with_pairs N: the same file, as if the time had run out then, with the second row 2% to 3% slower.
with_pairs() {
	jq --argjson n "$1" '.sides[].results[] |= (.rounds |= .[:$n] | del(.ns_per_op))
		| .sides[1].results[1].rounds = (.sides[0].results[1].rounds
			| .[0].elapsed_ns[] *= 1.03 | .[1:][].elapsed_ns[] *= 1.02)' ab.json >"$1.json"
}

with_pairs 7
expect 0 syscost compare 7.json --format json
holds out '.comparisons[1] | .verdict == "inconclusive" and .screened and .low == null'
holds out '.comparisons[1].could_hide - 0.03 | fabs < 1e-6'
holds out '.comparisons[0] | .verdict == "inconclusive" and .could_hide > 1'
expect 0 syscost compare 7.json
fits out
has out '2 rows were only screened, and could hide a change of up to'
has out 'only screened, with 7 pairs: it could hide a change of up to 3.0%'
expect 0 syscost compare 7.json --format csv
has out ',1,true,0.03'
# Seven pairs that were fixed beforehand do give this table its intervals.
jq '.sides[].adaptive = false' 7.json >fixed.json
expect 0 syscost compare fixed.json --format json
holds out '.comparisons[1].verdict == "same"'

with_pairs 3
expect 0 syscost compare 3.json --format json
holds out '.comparisons | all(.screened and .could_hide == null) and length == 2'
holds out 'any(.notices[]; .code == "unscreened")'
expect 0 syscost compare 3.json
has out '2 rows were not even screened, and could hide any change'
lacks out 'only screened'

# The first pair is measured whatever it takes, and a row that one side cannot run keeps none open.
expect 0 syscost ab --budget 1 --format json syscall/getpid \
	--wrap 'sh -c "echo >>starts; sleep 1; exec \"\$@\"" sh'
[[ $(wc -l <starts) == 2 ]] || fail "the sides were started again after the budget"
holds out '.comparisons[0].samples == 1 and (.partial | not)'
expect 0 syscost ab --budget 20 --with none --with seccomp --format json entry/invalid
holds out '[.sides[].results[0].rounds | length] == [7, 0]'

# A twin stays with its row.
expect 0 syscost-test ab --budget 20 --threshold 50 --format json test/paced/twice
holds out '[.sides[].results[].rounds | length] | length == 4 and (unique | length) == 1'

# Without a budget only a large table is adaptive, and not if it is asked for more than times.
mapfile -t many < <(syscost list 'syscall/get*' 'syscall/sched_get*' --format json |
	jq -r '.. | .name? // empty' | head -n 25)
expect 0 syscost ab --wrap ./undisturbed --threshold 90 --format json "${many[@]}"
holds out '.sides[0] | .adaptive and .budget_s == null'
holds out '.comparisons | all(.verdict == "same" and .samples >= 12) and any(.samples < 50)'
expect 0 syscost ab --threshold 90 --quick --pairs 10 --format json "${many[@]}"
holds out '(.sides[0].adaptive | not) and (.comparisons | all(.samples == 10))'
