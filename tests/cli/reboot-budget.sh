# shellcheck shell=bash
# --budget on a mock machine, with reboots and without.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine

ab=(syscost-test ab "${HOST[@]}" --quick --budget 90 --threshold 50 --wrap mock-wrapper)
boots=("${ab[@]}" --settle 0 --append pti=off --append pti=on -o night/)
boots+=(test/paced/plain control/integer test/trouble/missing)

expect 0 "${ab[@]}" --format json control/integer
holds out '.sides[0].budget_s == 90 and .comparisons[0].verdict == "same"'
refused 'no --budget to share out' "${ab[@]}" --host elsewhere
refused 'would reboot faraway for up to 90 s' "${boots[@]}"

# It breaks off between the two boots of a pair, which have to measure the same rows.
trouble 6 crash
expect 1 "${boots[@]}" --reboot
holds night/*.json '.partial and .comparisons[0].samples == 2'
half=$(echo night/*.boots/*/03.json)
jq '.results |= .[:1]' "$half" >fewer
mv fewer "$half"
expect 0 "${boots[@]}" --reboot --resume
has err '1 of 3 rows, at most'
left_as_found
holds night/*.json '(.partial | not) and .sides[0].adaptive and .samples_needed == 8'
holds night/*.json '[.comparisons[].verdict] == ["slower", null, "same"]'
jq -s 'map(.results | map(.name))' night/*.boots/1-*/* >first
jq -s 'map(.results | map(.name))' night/*.boots/2-*/* >second
cmp first second || fail "the boots of a pair measured other rows"
holds first '(.[0] | length) == 3 and (.[1] | length) == 2 and .[2] == ["test/paced/plain"]'
