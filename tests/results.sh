# shellcheck shell=bash
# In place of lib.sh, for tests that make up results and compare them.
# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# result NS [FILTER]: a result whose syscall/a takes NS.
result() {
	jq -n --argjson ns "$1" '{format: "syscost-result", version: 1,
		host: {cpu: {name: "Example CPU"}, kernel: {release: "6.1"}, boot: "0", mitigations: {kpti: "off"}},
		results: [{name: "syscall/a", copies: 1, ns_per_op: $ns}]}
		| def add($name; $time): .results += [{name: $name, copies: 1, ns_per_op: $time}]; '"${2:-.}"
}

# verdicts TEXT ARGUMENT...
verdicts() {
	expect 0 syscost compare --format json "${@:2}"
	holds out "[.comparisons[].verdict | tostring] | join(\" \") == \"$1\""
}

# first FILTER: true of the first comparison.
first() {
	holds out "def near(\$x): (. - \$x | fabs) < 1e-9; .comparisons[0] | $1"
}

# repeats DIR NS PARITY [FILTER]: six runs, or $RUNS up to 10, 0.1 ns apart; $i is the number of the run.
repeats() {
	mkdir "$1"
	for ((i = 0; i < ${RUNS:-6}; i++)); do
		result "$2.$i" "$i as \$i | .started = \"2018-01-04T09:0$i:0$3Z\" | ${4:-.}" >"$1/$i.json"
	done
}

# noticed CODE [SCOPE]: the JSON in out has such a notice.
noticed() {
	holds out "any(.notices[]; .code == \"$1\" and (.scope | test(\"^${2:-}\")))"
}

# For jq: shares([ITEM...]) gives a count such shared lines.
# shellcheck disable=SC2016
SHARES='def heap($writer): {data: null, static: false, lines: 1, true_sharing: true, writers: [$writer],
		bystanders: [], bystander_bytes: [0, 0], neighbours: [], places: {}};
	def variable($name; $writer): heap($writer) + {data: $name, symbol: $name, static: true, offset: 0, alignment: 0};
	def beside($function; $bytes): .bystanders += [$function] | .bystander_bytes = [$bytes, $bytes];
	def shares($items): .shared = {lines: ($items | map(.lines) | add // 0), boots: 7, own_objects: true, at: $items};'

# counted [FILTER]: in the filter, fstat(f) changes the count of syscall/fstat.
counted() {
	jq -n "$SHARES"'def row($name; $functions): {name: $name, copies: 1, count: {boots: 7, deferred: 0,
			functions: $functions, events: {locked: 0, nops: 5}, callers: {getattr: "fstat"}}};
		def fstat(f): .results[0].count |= f;
		def varies($function; $by): (.functions | add) as $all | .low = $all - $by | .high = $all + $by
			| .ranges.functions[$function] = [.functions[$function] | . - $by, . + $by];
		{format: "syscost-result", version: 1, counted: true, side: {kernel: "bzImage"},
		 host: {kernel: {build_id: "2"}}, tool: {compiler: "gcc 12"},
		 results: [row("syscall/fstat"; {entry: 300, fstat: 60, getattr: 40, its_return_thunk: 9}),
			   row("syscall/getpid"; {entry: 300})]}
		| '"${1:-.}"' | .results[].count |= if . then .instructions = (.functions | add) else . end'
}

# against FILTER VERDICTS [OPTION...]: compares such a count with ./base.json.
against() {
	counted "$1" >new.json
	verdicts "$2" base.json new.json "${@:3}"
}
