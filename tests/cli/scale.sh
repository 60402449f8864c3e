#!/usr/bin/env bash
# Every row of the scale suite runs as copies and as threads, also with more tasks than CPUs.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

crowd=$(($(env -u OMP_NUM_THREADS nproc) + 1))
run=(syscost run --quick --rounds 1 --format json)

expect 0 syscost list scale --format json
holds out '[.benchmarks[].name] | length >= 20 and
	map(select(endswith("-private")) | rtrimstr("-private")) ==
	map(select(endswith("-shared")) | rtrimstr("-shared"))'
rows=$(jq '.benchmarks | length' out)

expect 0 "${run[@]}" --copies 2 scale
holds out "[.results[] | select(.status == \"measured\" and .copies == 2)] | length == $rows"

for threads in 2 "$crowd"; do
	expect 0 "${run[@]}" --threads "$threads" scale
	holds out ".results | length == $rows and all(.threads == $threads)"
	holds out '[.results[] | select(.status != "measured").name] == ["scale/brk"]'
done

expect 0 "${run[@]}" --copies "$crowd" scale/brk
holds out '[.results[].status] == ["measured"]'
