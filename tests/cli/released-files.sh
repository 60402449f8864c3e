#!/usr/bin/env bash
# A result file that a release wrote opens whole: see tests/data/README.md.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# Prints what $new has lost of the input. Objects may gain keys, and lists of warnings may grow.
# shellcheck disable=SC2016
LOST='def lost($new; $at):
	def changed: "\($at): \(tojson[:60]) became \($new | tojson[:60])";
	if type != ($new | type) then changed
	elif type == "object" then keys[] as $key |
		if $new | has($key) then .[$key] | lost($new[$key]; "\($at).\($key)")
		else "\($at).\($key) is gone" end
	elif type == "array" and ($at | test("\\.(warnings|notices)$")) then (. - $new)[] | "\($at) lacks \(.)"
	elif type == "array" and length == ($new | length) then
		keys[] as $i | .[$i] | lost($new[$i]; "\($at)[\($i)]")
	elif type == "number" and (. - $new | fabs) <= 1e-9 * fabs then empty
	else select(. != $new) | changed end;
lost($shown[0]; "")'

# The figures are the file's, but verdicts follow today's rules. Gives a filter for where they differ.
corrections() {
	case $1 in
	*/dfce8ec/count-sides.json)
		echo '.comparisons[1, 2] += {verdict: "more", reason: "more costly events, while its instructions vary"}
			| .tally[0] += {more: 3, inconclusive: 0} | del(.functions[].rows["syscall/fsync", "syscall/socket"])'
		;;
	*) echo . ;;
	esac
}

# names_rows FILTER: the output names every row of $file that passes the filter.
names_rows() {
	local names name

	names=$(jq -er "(.sides[0] // .).results[] | select($1).name" "$file")
	for name in $names; do
		has out "$name"
	done
}

for file in "$SYSCOST_SOURCE"/tests/data/*/*.json; do
	echo "$file"
	expect 0 syscost show "$file" --format json
	jq "$(corrections "$file")" "$file" | jq -r --slurpfile shown out "$LOST" >lost
	[[ ! -s lost ]] || fail "$(head -n 20 lost)"

	for format in table markdown csv; do
		expect 0 syscost show "$file" --format $format --full
		names_rows true
	done
	if [[ $(jq '(.sides[0] // .).counted' "$file") == true ]]; then
		unit=instructions
		expect 0 syscost show "$file" --format callgrind
		names_rows '.count.instructions > 0'
	else
		unit=ns
		expect 0 syscost show "$file" --format gbench
		names_rows true
	fi
	expect 0 syscost show "$file" --format go
	grep -q "^Benchmark.* $unit/op" out || fail "there is no line for benchstat"
	if [[ $(jq '.indexes | length' "$file") != 0 ]]; then
		expect 0 syscost show "$file" --format unixbench
		has out "$(jq '.indexes[0].printed' "$file")"
	fi

	operands=("$file")
	[[ $(jq 'has("sides")' "$file") == true ]] || operands+=("$file")
	expect 0 syscost compare "${operands[@]}"
	expect 0 syscost compare "${operands[@]}" --full
	names_rows true
	expect 0 syscost plot "$file" -o plot.dat
	mv plot.dat out
	names_rows '.status == "measured"'
	expect 0 syscost report "$file"
	names_rows true
done
