#!/usr/bin/env bash
# The generated pages say what the program says, and the manual's links lead somewhere.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

for page in benchmarks commands; do
	"$SYSCOST_SOURCE/scripts/document-$page" syscost >current.md
	diff "$SYSCOST_SOURCE/docs/$page.md" current.md >out ||
		fail "the page is stale: run scripts/document-$page >docs/$page.md"
done

check_links "$SYSCOST_SOURCE"/*.md "$SYSCOST_SOURCE"/docs/*.md
for page in "$SYSCOST_SOURCE"/docs/*.md; do
	has "$SYSCOST_SOURCE/README.md" "(docs/${page##*/})"
done
