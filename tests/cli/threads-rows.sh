#!/usr/bin/env bash
# The benchmarks that say they can run as threads do, and their thread-local state stays small.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# Every process start touches this storage, so it is part of what a fork costs.
if ! sanitized && have readelf; then
	read -r bytes alignment < <(readelf -lW "$SYSCOST_BUILD/syscost" |
		awk '$1 == "TLS" { print $6, $NF }')
	((bytes < 6 * 1024)) || fail "thread-local storage takes $((bytes)) bytes"
	((alignment <= 64)) || fail "thread-local storage is aligned to $((alignment)) bytes"
fi

# The smallest case of each sweep that is not empty.
expect 0 syscost list --format json sweeps
mapfile -t sweeps < <(jq -r '[.benchmarks[].name] | group_by(sub("=[^=]*$"; ""))[] |
	map(select(endswith("=0") | not)) | min_by(sub(".*="; "") | tonumber)' out)
expect 0 syscost list --format json syscalls extras core paths "${sweeps[@]}"
jq -r '.benchmarks[].name' out >names

# A row takes a fixed time and its number is of no interest, so several can run side by side.
split -n r/3 names part.
pids=()
for part in part.*; do
	mapfile -t rows <"$part"
	(
		mkdir "in-$part" && cd "in-$part"
		expect 0 syscost run --threads 2 --rounds 1 --quick --timeout 60 --format json \
			"${rows[@]}"
	) &
	pids+=($!)
done
failed=0
for pid in "${pids[@]}"; do
	wait "$pid" || failed=1
done
jq -s '{ results: map(.results[]) }' in-part.*/out >all
((!failed)) || fail "$(jq -r '.results[] | select(.status == "failed") | "\(.name): \(.reason)"' all)"
holds all "([.results[].name] | unique | length) == $(wc -l <names) and all(.results[]; .threads == 2)"

# These floors leave room for an old kernel, and for one CPU, which skips rows with untimed steps.
holds all '[.results[] | select(.status == "measured")] | length >= 170'
holds all '[.results[] | select(.reason // "" | test("cannot run as threads") | not)] | length >= 280'
holds all '[.results[] | select(.name | test("^syscall/(brk|fork|kill|mmap|select)$")).reason] |
	length == 5 and all(test("cannot run as threads"))'

jq '.results |= map(select(.reason // "" | test("cannot run as threads|a CPU of its own") | not))' \
	all >tried
only_listed_skips tried
