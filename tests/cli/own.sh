# shellcheck shell=bash
# --bench and --command: the user's own rows.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
need cc objcopy
export XDG_CACHE_HOME=$WORK/cache
run=(syscost run --quick --rounds 1 --format json)

mine="-it's \$(mine).c"
syscost starter >"$mine"
expect 0 "${run[@]}" --bench "$mine"
holds out '.results | map([.name, .status]) == [["example/record-lock", "measured"]]'
[[ ! -s err ]] || lacks err "$mine"
mv out first.json
expect 0 "${run[@]}" --bench "$mine" syscall/getpid
holds out '.results | map([.name, .source != null]) == [["syscall/getpid", false], ["example/record-lock", true]]'
expect 0 syscost list --bench "$mine"
has out 'example/record-lock Take a record lock'
expect 0 syscost loop --bench "$mine" --seconds 0.01
expect 0 syscost ab --quick --bench "$mine" --with none --with none
[[ $(find cache -name syscost -type f | wc -l) == 1 ]] || fail "a file that had not changed was compiled"

# The source is a condition. Its line ends and its name are not.
sed 's/$/\r/' -- "$mine" >windows.c
expect 0 "${run[@]}" --bench windows.c
holds out ".results[0].source == $(jq '.results[0].source' first.json)"
sed '1i #include "size.h"' -- "$mine" >sized.c
for size in 1 2; do
	echo "#define SIZE $size" >size.h
	expect 0 "${run[@]}" --bench sized.c -o $size.json
done
expect 0 syscost compare 1.json 2.json
has err 'the runs differ in source'

# Files may use any names, and a row replaces its namesake.
write_bench() {
	printf '#include <assert.h>\n#include <syscost/syscall.h>\nint say, median;\n%s\n' "$2" >"$1"
}
write_bench call.c 'SYSCALL(getppid, "Mine", CHECK(sys0(SYS_getppid)));'
write_bench wrong.c 'SYSCALL(getuid, "Not what it says", CHECK(sys0(SYS_getgid)));'
expect 0 "${run[@]}" --bench call.c --bench wrong.c -o own.json
holds out '.results | map(.name) == ["syscall/getppid", "syscall/getuid"]'
expect 0 "${run[@]}" syscall/getppid -o built-in.json
expect 0 syscost compare built-in.json own.json
has err 'differ in source: built in'
if syscost check syscall/getpid | grep -q '^ok'; then
	expect 1 syscost check --bench call.c --bench wrong.c
	has out 'ok syscall/getppid FAILED syscall/getuid: calls of getuid: 0'
	write_bench new.c 'SYSCALL(frobnicate, "Newer than syscost", KEEP(sys0(9999)));'
	expect 0 syscost check --bench new.c
fi
expect 0 "${run[@]}" --bench call.c --threads 2
holds out '.results[0] | .status == "skipped" and (.reason | test("threads"))'

write_bench crash.c 'SYSCALL(getpid, "Crashes", assert(ctx->arg == 42));'
for copies in 1 2; do
	expect 1 "${run[@]}" --bench crash.c --copies $copies
	holds out '.results[0].reason | test("signal 6") and test("ctx->arg == 42")'
done
write_bench broken.c 'int f(void) { return nonesuch; }'
refused 'broken.c does not compile' "${run[@]}" --bench broken.c
has err 'broken.c:4:'
write_bench empty.c ''
refused 'empty.c has no BENCH()' "${run[@]}" --bench empty.c
write_bench unlinked.c 'int elsewhere(void); SYSCALL(getpid, "Needs a library", TRY(elsewhere()));'
refused 'do not link' "${run[@]}" --bench unlinked.c
has err elsewhere
refused "--bench 'absent.c': No such file" "${run[@]}" --bench absent.c
refused 'needs a C compiler' env CC=absent "${run[@]}" --bench call.c
cp call.c again.c
refused 'two benchmarks are named syscall/getppid' "${run[@]}" --bench call.c --bench again.c

# A will-it-scale case.
export STEPS=$WORK/steps
case=(--bench "$SYSCOST_SOURCE/tests/data/own/counting.c")
for form in copies threads; do
	: >steps
	expect 0 "${run[@]}" "${case[@]}" --$form 2
	holds out ".results[0] | .name == \"will-it-scale/counting\" and .$form == 2"
	holds out '.results[0] | (.ops_per_s / 150000 - 1 | fabs) < 0.25
		and (.fastest_ops_per_s / .slowest_ops_per_s | . > 1.5 and . < 2.7)'
	[[ $(head -n 4 steps | cut -d ' ' -f 1,2 | sed 's/task [01]/task/' | xargs) == 'prepare 2 task task cleanup' ]] ||
		fail "its steps were $(<steps)"
	processes=$(head -n 4 steps | awk '$1 == "task" { print $3 }' | sort -u | wc -l)
	[[ $form$processes == @(copies2|threads1) ]] || fail "$form made $processes processes"
done
expect 1 env CRASH=1 "${run[@]}" "${case[@]}"
holds out '.results[0].reason | test("signal 6") and test("CRASH")'
[[ $(tail -n 1 steps) == cleanup ]] || fail "it was not cleaned up after a crash"
expect 1 env RETURN=1 "${run[@]}" "${case[@]}"
has out 'its testcase() returned'
cat >slow.c <<-'END'
	#include <signal.h>
	#include <stdlib.h>
	#include <unistd.h>
	void new_task(void *(*function)(void *), void *argument);
	static void *partner(void *unused) { raise(SIGTERM); return unused; }
	void testcase(unsigned long long *iterations, unsigned long task)
	{
		if (getenv("PARTNER")) new_task(partner, NULL);
		while (task) pause();
		for (;; *iterations += 1000) usleep(280000);
	}
END
expect 0 "${run[@]}" --bench slow.c
holds out '.results[0].ns_per_op | . > 260000 and . < 340000'
expect 0 "${run[@]}" --bench slow.c --threads 2
has err '1 of its 2 tasks had not begun to count'
expect 1 env PARTNER=1 "${run[@]}" --bench slow.c
has out 'a task from new_task() was killed by signal 15'

# Commands run here, without a shell.
# shellcheck disable=SC2016 # it must not be expanded
text='a $(touch pwned) b'
printf '#!/bin/sh\nprintf "%%s\\n" "$@" >arguments\nexec sleep 0.01\n' >repro
chmod +x repro
expect 1 "${run[@]}" --command "./repro '$text' x x" --command 'sh -c "echo oops >&2; exit 3"' --command absent
holds out '.results | map(.name) == ["command/1", "command/2", "command/3"] and .[0].ns_per_op > 1e7
	and (.[1].reason | test("status 3.*oops")) and (.[2].reason | test("cannot run absent"))'
[[ $(<arguments) == "$text"$'\nx\nx' && ! -e pwned ]] || fail "its arguments were $(<arguments)"
expect 0 "${run[@]}" --command true syscall/getpid
holds out '.results | map(.name) == ["syscall/getpid", "command/1"]'
expect 0 "${run[@]}" --command ./repro -o before.json
echo : >>repro
expect 0 "${run[@]}" --command ./repro -o after.json
expect 0 syscost compare before.json after.json
has err 'the runs differ in source'
expect 1 "${run[@]}" --command 'sh -c "echo why >/dev/stderr; setsid sleep 60 & echo $! >>strays"'
holds out '.results[0].reason | test("left a process running")'
mapfile -t strays <strays
[[ ! -e /proc/$$/task/$$/children ]] || all_dead "${strays[@]}" || fail "a command's child was left running"
# What a run said is still there when it fails, although another copy has run since.
cat >flaky <<-'END'
	#!/bin/sh
	echo >>runs
	mkdir once 2>/dev/null || exit 0
	echo "the reason" >&2
	while [ "$(wc -l <runs)" -lt 4 ]; do sleep 0.01; done
	exit 3
END
chmod +x flaky
expect 1 "${run[@]}" --copies 2 --command ./flaky
holds out '.results[0].reason | endswith("status 3; it said: the reason")'
if have strace; then
	# From the first run to the second there is no search of PATH, and the log is left alone.
	ASAN_OPTIONS=detect_leaks=0 PATH=$WORK/nowhere:$PATH \
		expect 0 strace -f -qq -e signal=none -e trace=execve,ftruncate -o calls "${run[@]}" --command true
	lacks calls nowhere/true
	steps=$(sed -n 's/.*execve("[^"]*true".*/run/p; s/.*ftruncate(2,.*/clear/p' calls | xargs)
	[[ $steps == 'run run '*clear* && $steps != *'clear run clear'* ]] || fail "its steps were $steps"
fi
refused 'runs no shell' "${run[@]}" --command "echo 'a'|false"
refused 'takes a program' "${run[@]}" --command ''

# All of them travel to another machine.
use_mock_machine
expect 0 "${run[@]}" "${HOST[@]}" "${case[@]}" --threads 1,2
holds out '[.results[] | select(.status == "measured") | [.name, .threads]] == [
	["will-it-scale/counting", 1], ["will-it-scale/counting", 2]]'
expect 0 "${run[@]}" "${HOST[@]}" --bench "$mine" --command './repro there'
holds out '[.results[] | select(.status == "measured").name] == ["command/1", "example/record-lock"]'
[[ $(<machines/faraway/arguments) == there ]] || fail "the command did not run there"
left_as_found
