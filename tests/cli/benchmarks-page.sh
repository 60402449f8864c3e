#!/usr/bin/env bash
# docs/benchmarks.md says what the descriptors say.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

"$SYSCOST_SOURCE/scripts/document-benchmarks" syscost >current.md
diff "$SYSCOST_SOURCE/docs/benchmarks.md" current.md >out ||
	fail 'the page is stale: run scripts/document-benchmarks >docs/benchmarks.md'
