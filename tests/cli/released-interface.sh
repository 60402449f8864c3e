#!/usr/bin/env bash
# What a release offered keeps working: see tests/data/README.md.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# A CSV column is recorded with its position, so new ones can only come last.
"$SYSCOST_SOURCE/tests/offered" >today
LC_ALL=C sort -u "$SYSCOST_SOURCE"/tests/data/*/offered.txt | LC_ALL=C comm -23 - today >gone
[[ ! -s gone ]] || fail "no longer offered:"$'\n'"$(head -n 40 gone)"

old=$SYSCOST_SOURCE/tests/data/0d23776

# choices WORDS ARGUMENT...: a wrong value is refused with a list that still has these words.
choices() {
	local word

	expect 2 syscost "${@:2}" wrong
	for word in $1; do
		grep -qE -- " $word(,| |$)" err || fail "${*: -1} no longer takes $word"
	done
}

choices 'none seccomp seccomp-args ssbd stibp' run --with
choices 'cost bars change scaling trend sweep latency mitigations' plot "$old/run.json" --kind
choices 'table commit markdown csv json go gbench callgrind unixbench' show "$old/run.json" --format
choices 'kvm tcg' run --kernel bzImage --accel

# Exit statuses. Those of --bisect are in guest-faults.sh.
expect 0 syscost-test run --rounds 1 test/trouble/missing syscall/getpid
expect 1 syscost-test run --rounds 1 test/trouble/full syscall/getpid
expect 1 syscost ab --wrap env --wrap false syscall/getpid
expect 0 syscost compare "$old/ab.json"
expect 1 syscost compare "$old/ab.json" --fail-on slower
expect 0 syscost compare "$old/ab.json" --fail-on slower --threshold 90
expect 1 syscost compare "$old/../dfce8ec/count-sides.json" --fail-on more
expect 2 syscost run --no-such-option
expect 2 syscost show absent.json

# That tests/benches/released.c compiles and links is most of its test.
expect 0 syscost-test run --quick --rounds 1 --dir . --format json test/released/{fields,programs}
holds out '[.results[].status] == ["measured", "measured", "measured"]'
holds out '.results[0] | .facts.arg == 3 and .facts.variant == "5" and .warnings[0] == "1 copy"
	and .unit == "B/s" and .work == 2 and .part == "half" and .parts == 2
	and .twin == "test/released/twin" and .calls == "getpid" and .uses_files'
expect 0 syscost-test run --quick --rounds 1 --threads 2 --format json test/released/tasks
holds out '.results[0] | .status == "measured" and .control and .aside and (.facts.task | test("thread"))'
