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
