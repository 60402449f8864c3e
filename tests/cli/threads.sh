# shellcheck shell=bash
# --threads beside --copies: what tasks share, and how their scaling is shown.
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

run=(syscost-test run --quick --rounds 2 --format json)

expect 0 "${run[@]}" --copies 1,3 --threads 1,3 test/tasks/sharing -o sharing.json
holds out '.results | map([.copies, .threads, .facts.in_mapping, .facts.in_variable])
	== [[1, 1, 1, 1], [3, 1, 7, 1], [1, 1, 1, 1], [1, 3, 7, 3]]'
holds out '[.results[0, 2].efficiency] == [null, null] and all(.results[1, 3];
	.slowest_ops_per_s < 67 and .fastest_ops_per_s > .slowest_ops_per_s and .idle >= 0 and .efficiency > 0)'
described sharing.json

expect 1 "${run[@]}" --threads 3 test/tasks/failing test/tasks/crashing process/fork
holds out '.results | map(.reason) | .[0] == "task 2 gave up" and (.[1] | test("a thread was killed by signal 6"))'
holds out '.results[2] | .status == "skipped" and (.reason | test("as threads"))'
expect 0 "${run[@]}" --rounds 1 --threads 256 test/tasks/sharing
holds out '.results[0].facts.in_variable == 256'
expect 0 syscost loop syscall/getpid --threads 2 --seconds 0.01
expect 0 syscost ab --quick --copies 2 --threads 2 syscall/getpid -o ab.json
has out 'syscall/getpid t2'
holds ab.json '.comparisons | map([.copies, .threads]) == [[2, 1], [1, 2]]'
expect 2 syscost run --threads 0
has err '--threads takes numbers'

# One task does 1,000 operations a second, four copies 3,600 and four threads 2,000.
# shellcheck disable=SC2016 # the variables are jq's
result 1 '.results = [[1, 1, 1000], [4, 1, 3600], [1, 4, 2000] | . as [$copies, $threads, $ops]
	| {name: "unixbench/pipe", $copies, $threads, rounds: [range(6) | {ops: [$ops], elapsed_ns: [1e9],
	   sharing: {idle: (if . < 3 then 0 else 0.5 end), slowest_ops_per_s: 250, fastest_ops_per_s: 1000}}]}]' >made.json
expect 0 syscost show made.json
fits out
has out 'unixbench/pipe x4 3.600k 4.000k 90% 25% 28..111%'
has out 'unixbench/pipe t4 2.000k 4.000k 50% 25% 50..200%'
expect 0 syscost show made.json --format json
holds out '.indexes | map(.copies) == [1, 4]'
expect 0 syscost show made.json --format csv
has out ',4,0.5,0.25,250,1000'
for format in go gbench; do
	expect 0 syscost show made.json --format $format
	[[ $(grep -oiE '[a-z]*unixbench/pipe[^"[:space:]]*' out | grep -vE '_(me|st|cv)' | sort -u | wc -l) == 3 ]] ||
		fail "$format does not tell the three rows apart"
done
jq '.results[2].copies = 2' made.json >both.json
expect 2 syscost show both.json
has err 'both several copies and several threads'

need gnuplot
expect 0 syscost plot made.json -o scaling.svg
has scaling.svg '4 copies, 90% efficient, 25% idle, tasks 28..111%'
has scaling.svg '4 threads, 50% efficient'
