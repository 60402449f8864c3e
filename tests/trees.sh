# shellcheck shell=bash
# In place of lib.sh, for tests that make up counts with call trees.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=results.sh
. "$(dirname "${BASH_SOURCE[0]}")/results.sh"

# tree FILE NODES [FILTER]: a count of syscall/write, from a build of its own. Each node is
# "DEPTH NAME CALLS INSTRUCTIONS [NOPS LOCKED]", and commas with a space part them. In the filter,
# lines(...) takes "INSTRUCTIONS FUNCTION@FILE:LINE... [CALLEE CALLS]" in the same way.
tree() {
	local build=$1

	jq -n --arg build "$build" --arg nodes "$2" '
		def items: split(", ") | map([splits(" +")] | map(select(. != "") | fromjson? // .));
		def part($i): if type == "array" then .[$i] else . // 0 end;
		def by_name($at; $i): reduce .[] as $node ({}; .[$node[1]] += ($node[$at] | part($i)));
		def name($text): (.code.names | index($text)) // (.code.names | length);
		def with_name($text): .code.names[name($text)] = $text;
		def lines($text): reduce ($text | items[]) as $item (.code += {names: [], places: []};
			reduce ($item[1:][] | strings | capture("(?<f>.*)@(?<file>.*):(?<line>.*)")) as $at (.outer = 0;
				with_name($at.f) | with_name($at.file)
				| .code.places += [.outer, name($at.f), name($at.file), ($at.line | tonumber)]
				| .outer = (.code.places | length / 4))
			| if $item[-1] | type == "number"
			  then with_name($item[-2]) | .results[0].count.sites += [.outer, name($item[-2]), $item[-1], $item[0]]
			  else .results[0].count.lines += [.outer, $item[0]] end | del(.outer));
		($nodes | items) as $calls | ($calls | by_name(3; 0)) as $own
		| ($calls | by_name(3; 1)) as $low | ($calls | by_name(3; 2)) as $high
		| {format: "syscost-result", version: 1, counted: true, side: {kernel: "bzImage"},
		   host: {kernel: {build_id: $build, build: "#1 SMP Mon Jan 1 \($build)"}},
		   code: {sizes: ($own | map_values(64))},
		   results: [{name: "syscall/write", copies: 1, count: {boots: 9, calls: $calls, functions: $own,
			instructions: ($own | add), low: ($low | add), high: ($high | add), nops: ($calls | by_name(4; 0)),
			events: {locked: ($calls | by_name(5; 0) | add)},
			ranges: {functions: ($own | with_entries(.value = [$low[.key], $high[.key]]))}}}]}
		| '"${3:-.}" >"$1"
}

# causes TEXT [OPTION...]: of new.json against base.json, each as "FUNCTION CHANGE".
causes() {
	expect 0 syscost compare base.json new.json --format json "${@:2}"
	holds out "[.causes[] | \"\(.function) \(.change)\"] | join(\", \") == \"$1\""
}
