#!/usr/bin/env bash
# Copies and their shared window.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

cpus=$(env -u OMP_NUM_THREADS nproc)
many=300
! sanitized || many=20

expect 0 syscost run --rounds 1 --copies 1,all,1 --format json pipe/throughput fs/create-fsync
holds out "[.results[] | select(.name == \"pipe/throughput\").copies] == ([1, $cpus] | unique)"
holds out '.results | all(.status == "measured")'

# A copy that spins for 10 us an operation cannot do more than 100,000 a second.
# Counting work from outside the window would beat that.
expect 0 syscost-test run --rounds 1 --copies "2,$many" --format json test/paced/plain
holds out ".results[0] | .ops_per_s <= 200200 and .rounds[0].elapsed_ns[0] >= 5e7"
holds out '.results | all((.ops_per_s * .ns_per_op / .copies / 1e9 - 1 | fabs) < 1e-3)'
holds out ".results[1] | .status == \"measured\" and .ops_per_s <= $many * 100100"

expect 0 syscost run --rounds 1 --copies $((cpus + 1)) --format json sched/pingpong process/fork
has err "more tasks than CPUs"
holds out '[.results[].status] == ["measured", "measured"]'
expect 0 syscost-test run --copies $((cpus + 1)) --format json sched/pingpong-cross test/paced/prepared
holds out '[.results[].status] == ["skipped", "skipped"]'

expect 1 syscost-test run --rounds 1 --copies 3 --timeout 2 --format json test/trouble
holds out '.results | map({(.name | ltrimstr("test/trouble/")): .}) | add |
	(.crash.reason | test("signal 11")) and (.hang.reason | test("hung")) and
	(.full.reason | test("No space")) and .missing.status == "skipped" and
	.wrong.reason == "the output was wrong" and .chatter.status == "measured" and
	(.empty.reason | test("no time"))'
