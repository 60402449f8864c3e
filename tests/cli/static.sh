#!/usr/bin/env bash
# syscost-static, copied alone and renamed, measures the core suite and plots it.
source "$(dirname "$0")/../lib.sh"

[[ -x $SYSCOST_BUILD/syscost-static ]] || skip "this build has no static program"

cp "$SYSCOST_BUILD/syscost-static" alone
expect 0 readelf -lW alone
lacks out INTERP
lacks "$SYSCOST_BUILD/compile_commands.json" -march=native

expect 0 env -i ./alone run --quick core -o core.json
holds core.json '.results | length == 9'
# Only the row that needs two CPUs may be skipped.
holds core.json 'all(.results[]; .status == "measured" or .name == "sched/pingpong-cross")'

need gnuplot
expect 0 ./alone plot core.json -o core.svg
has core.svg process/fork-execl
