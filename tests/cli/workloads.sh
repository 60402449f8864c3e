#!/usr/bin/env bash
# One round of every row of the workloads suite, with the real programs.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need sqlite3 nginx wrk cc make flac opusenc

# A sanitizer sees only our own code, and workloads-faults.sh takes it through the slow rows.
if sanitized; then
	expect 0 syscost run control/{lu,stencil} workload/{nginx,opus} disk/seq-write/depth=32 \
		disk/rand-read/depth=1 --quick --rounds 1 --format json
	only_listed_skips out
	leave_out 'a sanitized build runs a sample of the rows'
	exit
fi

# Neither a parent make nor the caller's language may reach the programs.
mkdir scratch
expect 0 env MAKEFLAGS=n LC_ALL=de_DE.UTF-8 \
	syscost run workloads --quick --rounds 1 --dir scratch --format json
holds out '.results | length == 15 and all(.status == "measured" or (.reason | test("O_DIRECT")))'
holds out '[.results[] | select(.name | startswith("workload/")) | .facts | to_entries[]
	| select(.key | endswith("_version")) | .value] | length == 7 and all(test("[0-9]\\.[0-9]"))'
holds out '.results[] | select(.name == "control/lu") | .facts.scaled_residual | . > 0 and . < 1'
# A batch shorter than this would never fill the queue.
holds out '[.results[] | select(.name | test("depth=32")) | .rounds[]?.ops[]] | all(. >= 256)'
holds out 'all(.results[] | select(.status == "measured");
	(.facts.agreement_with_fio == "unverified") == (.name | test("rand.*=32")))'
holds out 'all(.notices[]; .code != "device")'
[[ -z $(ls -A scratch) ]] || fail "left behind: $(ls -AR scratch)"
