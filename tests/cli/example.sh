#!/usr/bin/env bash
# The example in the manual is the one that is built into syscost-test, and it works.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

awk '/^```/ && inside { exit } inside; /^```c$/ { inside = 1 }' \
	"$SYSCOST_SOURCE/docs/adding-a-benchmark.md" >example.c
expect 0 diff example.c "$SYSCOST_SOURCE/tests/benches/example.c"

expect 0 syscost-test run --quick --dir . example --format json
holds out '.results | map([.name, .status]) == [["example/record-lock", "measured"]]'
