#!/usr/bin/env bash
# Every benchmark makes the system calls that its .calls lists, and they succeed.
# Whole jobs (see is_job()) are followed for their first 1,000 calls only.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

expect 0 bench-audit calls test/calls-right
! grep -q 'cannot trace' out || skip "$(cat out)"
has out 'ok test/calls-right'

expect 1 bench-audit calls test/calls/
lacks out 'ok '
has out 'unlisted: calls of getpid: 1 for 1 operations, but .calls says 0'
has out 'missing: calls of getppid: 0 for 1 operations, but .calls says 1'
has out 'miscounted: calls of getpid: 1 for 1 operations, but .calls says 2'
has out 'single: calls of getpid: 1 for 1 operations, but .calls says 2'
has out 'open_ended: calls of execve: 0 for 1 operations'
has out 'job: calls of getpid: 1000 for 1 operations, but .calls says 0'
has out 'hoisted: calls of getpid: 0 for 1 operations'
has out 'unchecked: close failed in the timed region: Bad file descriptor'
has out 'child: calls of getppid: 1 for 1 operations'
has out 'thread: calls of gettid: 1 for 1 operations'

bench-audit calls >rows || fail "$(grep -v '^ok ' rows)"
grep -v '^ok ' rows || true
has rows 'ok syscall/getpid'
only_listed_skips rows
