#!/usr/bin/env bash
# Nothing lost, nothing left.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# A copy of the program, so that our processes can be told from those of other tests.
cp "$(command -v syscost-test)" program
mkdir scratch

our_pids() {
	find /proc -mindepth 2 -maxdepth 2 -name exe -lname "$WORK/*" -printf '%h\n' 2>/dev/null |
		sed 's|/proc/||' || true
}

eventually() {
	for _ in {1..400}; do
		if "$@"; then return; fi
		sleep 0.05
	done
	fail "never true: $*"
}

no_processes() { [[ -z $(our_pids) ]]; }
no_files() { [[ -z $(ls -A scratch) ]]; }
hanging() { [[ -n $(find scratch -name left-behind) ]]; }
noted_key() { find scratch -name '.ipc-key-*' | sed 's/.*-//'; }
key_exists() { awk -v key="$1" '$1 == key { found = 1 } END { exit !found }' /proc/sysvipc/sem; }

expect 1 ./program run --rounds 2 --timeout 2 --dir scratch -o trouble.json test/trouble syscall/getpid
fits out
has out "signal 11"
holds trouble.json '.results | map({(.name | ltrimstr("test/trouble/")): .}) | add |
	(.crash.reason | test("signal 11")) and (.hang.reason | test("hung")) and
	(.full.reason | test("No space")) and .missing.status == "skipped" and
	(.empty.reason | test("no time")) and .wrong.ns_per_op == null and
	.chatter.ns_per_op > 1 and (."syscall/getpid".rounds | length) == 2'
no_processes || fail "processes were left"
no_files || fail "files were left"

# The wrapper counts rounds, so that the signal comes after some have finished.
for signal in INT TERM; do
	: >started
	./program run --quick --rounds 9999 --dir scratch -o "$signal.json" syscall/getpid process/fork \
		fs/create-fsync --wrap "sh -c 'echo >>started; exec \"\$@\"' sh" >out 2>err &
	eventually awk 'END { exit NR < 3 }' started
	kill -s "$signal" $!
	wait $! && fail "an interrupted run exited 0"
	holds "$signal.json" '.partial and (.results | all(.rounds | length >= 2))'
	has out partial
	no_processes || fail "SIG$signal left processes"
	no_files || fail "SIG$signal left files"
done

# With nothing to keep, the old result stays.
cp INT.json kept.json
./program run --timeout 100 --dir scratch -o kept.json test/trouble/hang >out 2>err &
eventually hanging
kill -s INT $!
wait $! && fail "an interrupted run exited 0"
cmp INT.json kept.json || fail "an empty run replaced a result"

# Killed alone, the scheduler leaves its agent to clean up.
./program run --timeout 100 --dir scratch test/trouble/hang >out 2>err &
eventually hanging
key=$(noted_key)
key_exists "$key" || fail "there is no semaphore for the agent to remove"
expect 0 ./program run --rounds 1 --dir scratch syscall/getpid
hanging || fail "the files of a run still going were removed"
kill -s KILL $!
eventually no_processes
no_files || fail "the agent did not clean up"
! key_exists "$key" || fail "a semaphore was left"

# Killed with its agent, it leaves files for the next run, which touches nothing else.
./program run --timeout 100 --dir scratch test/trouble/hang >out 2>err &
eventually hanging
key=$(noted_key)
agent=$(ps -o pid= --ppid $! | tr -d ' ')
# The agent first, or it would clean up on seeing the scheduler go.
kill -s STOP $!
kill -s KILL "$agent" $!
eventually no_processes
{ hanging && key_exists "$key"; } || fail "there is nothing for the next run to clear"
mkdir scratch/syscost-scratch.of-mine
expect 0 ./program run --rounds 1 --dir scratch syscall/getpid
[[ $(ls -A scratch) == syscost-scratch.of-mine ]] || fail "scratch holds: $(ls -A scratch)"
! key_exists "$key" || fail "a semaphore was left"

# On an overlay of two file systems, files and directories are on different devices.
mkdir lower upper merged
overlay='mount -t tmpfs none upper && mkdir upper/files upper/work &&
	mount -t overlay -o lowerdir=lower,upperdir=upper/files,workdir=upper/work,xino=off none merged'
if unshare -rm sh -c "$overlay" 2>/dev/null; then
	expect 0 unshare -rm sh -c "$overlay &&
		./program run --quick --rounds 1 --dir merged syscall/open process/execl >&2 && ls -A merged"
	[[ ! -s out ]] || fail "files were left on overlayfs"
else
	leave_out "overlayfs cannot be mounted in a user namespace"
fi
