#!/usr/bin/env bash
# A row that waits for the device says so, unless it is meant to. No other sleep passes for that.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

waited='[.results[] | select(any(.notices[]; .code == "device")) | .name] | sort'

[[ -e /sys/dev/block/$(findmnt -nro MAJ:MIN -T . | tail -n 1) ]] || skip 'the directory is on no block device'
expect 0 syscost-test run --quick --rounds 2 --dir . -o run.json test/sleep syscall/fsync syscall/write \
	syscall/nanosleep sched/pingpong
holds run.json "$waited"' == ["test/sleep/deferred", "test/sleep/device"]'
has out 'includes waiting for the device'
has err 'includes waiting for the storage device'
expect 0 syscost-test run --quick --rounds 1 --threads 2 --dir . --format json test/sleep/device test/sleep/timer
holds out "$waited"' == ["test/sleep/device"]'
