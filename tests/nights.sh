# shellcheck shell=bash
# In place of lib.sh, for tests that make up a nightly series.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=results.sh
. "$(dirname "${BASH_SOURCE[0]}")/results.sh"

# nights DIR COUNT [FILTER]: a run a day with 0.5% of noise, whose names are not in order of time.
# $i counts from 0 and the file is nI.json, after a letter. times(f) scales syscall/a.
nights() {
	local line i=0 letters=(c a b)

	rm -rf "$1"
	mkdir "$1"
	result 100 "def times(f): .results[0].ns_per_op *= f;
		def counted(f): .counted = true | .results = [{name: \"syscall/a\", copies: 1,
			count: ({boots: 4, functions: {entry: 312}} | f | .instructions = (.functions | add))}];
		add(\"syscall/b\"; 200) | range($2) as \$i | .started = (1514800000 + 86400 * \$i | todate)
		| ${3:-.} | (.results[].ns_per_op | numbers) *= 1 + (\$i * \$i * 7 % 11 - 5) / 700" | jq -c . >all
	while read -r line; do
		echo "$line" >"$1/${letters[i % 3]}n$i.json"
		i=$((i + 1))
	done <all
}

# steps TEXT [OPTION...]: each as "RUN VERDICT STATUS", for the directory d.
steps() {
	expect 0 syscost history d --format json "${@:2}"
	holds out "[.steps[] | \"\(.file | scan(\"n([0-9]+)\")[0]) \(.verdict) \(.status)\"] | join(\", \") == \"$1\""
}

gate() {
	expect "$1" syscost history d --fail-on slower "${@:2}"
}
