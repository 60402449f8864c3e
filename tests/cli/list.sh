#!/usr/bin/env bash
# The list command: patterns, formats, and coverage of the kernel's table.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# lists NAMES PATTERN...: the patterns give exactly these benchmarks, in this order.
lists() {
	expect 0 syscost list --format json "${@:2}"
	holds out "[.benchmarks[].name] | join(\" \") == \"$1\""
}

lists 'syscall/getpid' syscall/getpid
lists 'syscall/dup syscall/dup2 syscall/dup3' 'syscall/dup*'
lists 'syscall/umask syscall/dup' syscall/umask syscall/dup syscall/umask
lists 'syscall/mkdir' syscall/rmdir
lists 'paths/deep-path syscall/umask' DEEP syscall/umask
expect 0 syscost list tcp --format json
holds out '[.benchmarks[].name] | contains(["paths/tcp-stream", "paths/epoll-server"])'
expect 0 syscost list syscalls --format json
holds out '[.benchmarks[].name | split("/")[0]] | unique == ["entry", "syscall"]'
holds out '[.benchmarks[].calls[]] | unique | length >= 280'
lacks out syscall/io_setup
expect 0 syscost list extras
has out syscall/io_setup

expect 2 syscost list syscall/getpid syscall/umsak
has err "did you mean 'syscall/umask'"
[[ ! -s out ]] || fail 'a bad pattern printed a partial list'
expect 2 syscost list syscall/reboot
has err 'reboot has no benchmark (destructive: '
expect 2 syscost list --format yaml

expect 0 syscost list syscall/pipe syscall/futex_wait control/integer --format json
holds out '.benchmarks[0] | .calls == ["pipe", "close", "close"] and .varying_calls == []'
holds out '.benchmarks[1] | .calls == ["futex_wait", "futex"] and .varying_calls == .calls'
holds out '.benchmarks[1].call_counts == {futex_wait: null, futex: null}'
holds out '.benchmarks[2] | .calls == [] and .other_calls == false'

expect 0 syscost list
fits out
has out 'syscall/pipe Create a pipe and close both ends [pipe close*2]'
expect 0 syscost list syscall/open --format markdown
has out '| Open a file and close it | open close |'
expect 0 syscost list syscall/creat --format csv
has out 'name,summary,calls'
has out 'syscall/creat,"Create an empty file, close it and remove it",creat close unlink'

syscost list --format json >all
holds all '[.benchmarks[].name] | length == (unique | length)'
holds all 'all(.benchmarks[]; .summary | length > 0)'
holds all '[.benchmarks[] | select(.name | test("^syscall/[^/]*$"))]
	| all(.call_counts[.name | ltrimstr("syscall/")] != null or .varying_calls != [])'

syscost list --coverage --format json >coverage
jq -r '.coverage[] | select((.benchmark == null) == (.reason == null)) | .name' coverage >out
[[ ! -s out ]] || fail 'these calls need a benchmark, or a reason in src/util/syscalls.c'
holds coverage '[.coverage[] | select(.status == "covered")] | length >= 300'
holds coverage '[.coverage[].number] | . == [range(0; 337), range(424; last + 1)] and last >= 472'

expect 0 syscost list --coverage
fits out
has out '84 rmdir syscall/mkdir, timed with mkdir'
has out '169 reboot destructive: '
expect 0 syscost list --coverage 'sync*' syscall/open --format csv
has out 'number,name,status,benchmark,partners,reason'
has out '2,open,covered,syscall/open,close,'
[[ $(wc -l <out) == 5 ]] || fail 'expected open, sync, sync_file_range and syncfs'
expect 0 syscost list --coverage open sync --format markdown
has out 'Covered: 1 of 2.'
expect 2 syscost list --coverage opne
has err "did you mean 'open'"
