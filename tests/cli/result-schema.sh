#!/usr/bin/env bash
# What run, ab and show really write is what docs/result.schema.json describes.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

command -v jsonschema >/dev/null || skip "jsonschema is missing (python3-jsonschema)"

strict_schema >strict.json

expect 0 syscost run --quick --rounds 2 --latency --counters --profile --dir . -o run.json \
	syscall/getpid pipe/throughput sched/pingpong fs/create-fsync
expect 0 syscost ab --quick --pairs 6 --profile -o ab.json syscall/getpid
expect 0 syscost show "$SYSCOST_SOURCE/tests/data/result.json" --format json
cp out shown.json
expect 0 jsonschema -i run.json -i ab.json -i shown.json strict.json

jq '.sides[1].results[0].rounds[0].ops[0] = -1' ab.json >bad.json
expect 1 jsonschema -i bad.json strict.json

# A saved file says later what it said at first.
for file in run.json ab.json; do
	expect 0 syscost show "$file" --format json
	holds out "[.comparisons[]? | .verdict] == $(jq -c '[.comparisons[]? | .verdict]' "$file")"
	lacks err 'computed anew'
done
