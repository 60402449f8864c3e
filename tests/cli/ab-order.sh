#!/usr/bin/env bash
# Sides take turns batch by batch, sides and rows are shuffled, and the seed decides how.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# From the log of tests/benches/order.c, a list of visits: a row, on fresh workers. Calibration
# comes before the turns of a row's first visit, so each is cut to the length of the shortest.
# A visit that the same agents repeat at once, because it was disturbed, counts once.
# shellcheck disable=SC2016
VISITS='[inputs / " " | {event: .[0], side: .[1], row: .[2], worker: .[3], agent: .[4]}]
	| reduce .[] as $line ([]; if $line.event == "setup" and .[-1][-1].event != "setup"
		then . + [[$line]] else .[length - 1] += [$line] end)
	| map({row: (map(.row) | unique | add), agents: (map(.agent) | unique),
		workers: (map(.worker) | unique), runs: map(select(.event == "run").side)})
	| (map(.runs | length) | min) as $length | map(.runs |= .[-$length:])
	| reduce .[] as $visit ([]; if (.[-1] | del(.workers)) == ($visit | del(.workers))
		then . else . + [$visit] end)'

# Leaves the visits in NAME, and their order alone in NAME.rows and NAME.turns.
# observe NAME OPTION...
observe() {
	expect 0 env ORDER_LOG="$WORK/$1.log" syscost-test ab --quick --pairs 8 -o "$1.json" "${@:2}" \
		--wrap='env ORDER_SIDE='{a,b,c} test/order
	jq -Rn "$VISITS" "$1.log" >"$1"
	jq -c 'map(.row)' "$1" >"$1.rows"
	jq -c 'map(.runs | add)' "$1" >"$1.turns"
}

observe first --seed 1
holds first 'length == 24 and all(.[]; (.agents | length) == 3 and (.workers | length) == 3)'
holds first '[.[].workers[]] | unique | length == 72'

# Each pair visits every row once, and each row is the first of some pair.
jq '[range(0; 24; 3) as $at | .[$at:$at + 3] | map(.row)]' first >pairs
holds pairs 'all(sort == ["x", "y", "z"]) and (map(.[0]) | unique == ["x", "y", "z"])'

# For each batch in the result, the order of the sides. A turn is a warm-up and the timed run.
batches=$(jq '[.sides[].results[].rounds[].ops | length] | min' first.json)
((batches > 1)) || fail "a round has $batches batches"
jq --argjson batches "$batches" 'map(.runs | (length / $batches | ceil) as $step |
	[range(0; length; $step) as $at | .[$at:$at + $step] | add |
	 gsub("(?<side>.)\\k<side>+"; .side)])' first >turns
holds turns '[.[][]] | unique == ["abc", "acb", "bac", "bca", "cab", "cba"]'
# The order is drawn anew for each batch, and no visit copies another.
holds turns 'all(unique | length > 1) and (unique | length) > 20'

observe again --seed 1
observe other --seed 2
observe random
observe replayed --seed "$(jq '.sides[0].seed' random.json)"
for order in rows turns; do
	cmp first.$order again.$order || fail "one seed gave two orders of $order"
	! cmp -s first.$order other.$order || fail "two seeds gave one order of $order"
	cmp random.$order replayed.$order || fail "the recorded seed does not repeat the $order"
done
expect 0 syscost ab --quick --format json syscall/getpid
holds out ".sides[0].seed != $(jq '.sides[0].seed' random.json)"
