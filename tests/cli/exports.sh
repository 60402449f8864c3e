#!/usr/bin/env bash
# What programs read stays the same, byte for byte. After a change that adds to it, run this with
# REWRITE=1, and read the difference.
# shellcheck source=../results.sh
. "$(dirname "$0")/../results.sh"

cp "$SYSCOST_SOURCE"/tests/data/dfce8ec/*.json .
mkdir nights
for ((night = 0; night < 14; night++)); do
	result $((night < 8 ? 100 : 120)) ".results[0].ns_per_op += $night % 3 / 4
		| .started = (1514800000 + 86400 * $night | todate)" >nights/$night.json
done
printf '%s\n' '% time seconds usecs/call calls errors syscall' '------ ------- ---------- ----- ------ -------' \
	'100.00 0.001000 1 1000 getpid' '------ ------- ---------- ----- ------ -------' \
	'100.00 0.001000 1 1000 total' >calls

while read -r name command; do
	read -ra words <<<"$command"
	expect 0 syscost "${words[@]}" --format "${name##*.}"
	[[ ! ${REWRITE:-} ]] || cp out "$SYSCOST_SOURCE/tests/exports/$name"
	diff "$SYSCOST_SOURCE/tests/exports/$name" out >difference || fail "$name: $(head difference)"
done <<-'EOF'
	run.csv show run.json
	run.go show run.json
	threads.csv show run-threads.json
	threads.gbench show run-threads.json --top 1
	latency.csv show ab-latency-profile.json
	ab.go show ab-reboots.json
	ab.json compare ab-reboots.json
	attribute.csv show attribute.json
	count.csv show count.json
	counts.csv show count-sides.json
	counts.callgrind show count-sides.json --only syscall/getpid
	counts.json compare count-sides.json --only syscall/getpid
	unixbench.unixbench show unixbench.json
	history.csv history nights
	history.json history nights
	predict.csv predict ab-guests.json --strace calls --seconds 1
	predict.json predict ab-guests.json --strace calls --seconds 1
EOF
