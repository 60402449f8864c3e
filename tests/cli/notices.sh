#!/usr/bin/env bash
# Every output has the same notices, and goes by their codes.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

result 100 '.host.warnings = ["this is a debug kernel (KASAN)"] | .warnings = ["about the run"] | .partial = true
	| .results[0] += {part: "switch", parts: 2, warnings: ["about the row"]}' >a.json
expect 0 syscost show a.json --format json
holds out '[.notices[] | [.code, .scope]]
	== [["partial", "result"], ["other", "host"], ["other", "result"], ["other", "syscall/a"]]'
holds out '.warnings == ["about the run"] and .results[0].ns_per_part == 50'
for command in 'show a.json' 'compare a.json a.json' 'report a.json' 'plot a.json -o plot.dat' \
	'plot a.json a.json -o plot.dat'; do
	read -ra arguments <<<"$command"
	: >plot.dat
	expect 0 syscost "${arguments[@]}"
	cat out err plot.dat >all
	for text in 'debug kernel (KASAN)' 'about the run' 'syscall/a: about the row' 'result is partial'; do
		has all "$text"
	done
done

jq '.results[0].notices = [{code: "parts", text: "about the row"}]' a.json >doubted.json
expect 0 syscost show doubted.json --format json
holds out '.results[0].ns_per_part == null'
noticed parts syscall/a

expect 0 syscost-test run --quick --rounds 1 --dir . --format json test/released/fields
holds out '.results[0] | .notices[0].code == "benchmark" and (.ns_per_part / .ns_per_op * 100 | round) == 50'

# The manual has every code.
codes=$(cat "$SYSCOST_SOURCE"/src/*/{,*/}*.[ch] | tr -d '\n\t' |
	grep -oP '(notices_add\([^,]+, ?|define NOTICE_\w+ +)"\K[a-z-]+(?=")' | sort -u)
(($(wc -l <<<"$codes") > 30)) || fail "the codes were not found"
for code in $codes; do
	has "$SYSCOST_SOURCE/docs/notices.md" "\`$code\`"
done
