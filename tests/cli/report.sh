#!/usr/bin/env bash
# The HTML page has the tables' figures, needs nothing else, and keeps text as text.
source "$(dirname "$0")/../lib.sh"
source "$SYSCOST_SOURCE/tests/pictures.sh"

make_file before.json 'core("before"; 1) | .host.warnings = ["turbo is on"]'
make_file after.json 'core("after"; 1.25) | .emulated = true | .host.mitigations.kpti = "off"'

expect 0 env PATH=/nowhere "$SYSCOST_BUILD/syscost" report before.json after.json -o page.html
has err "install gnuplot"
lacks page.html "<img"
markup_text page.html >words
has words "install gnuplot"
has words "100.0 ns 125.0 ns"
has words "+25.0%"
has words "needs two CPUs"
has words "Test CPU 9000"
has words "what differs before after"
has words "turbo is on"
has page.html '<p class="notice">in after: These times are emulated'

expect 2 syscost report -o before.json after.json
has err "must end with .html"
holds before.json '.label == "before"'
expect 2 syscost report none.json -o page.html
has page.html "before, after"
expect 2 syscost report before.json -o none/page.html

need gnuplot

expect 0 syscost report before.json after.json
[[ $(grep -c '^<img' out) == 3 ]] || fail "expected bars, change and cost"
! grep -oE '(src|href)="[^"]{5}' out | grep -vE 'src="data:|href="#' || fail "the page needs another file"

# The first picture is the very one that plot draws.
printf '%b' "$(grep -m1 '^<img' out | sed 's/.*svg+xml,//; s/">$//; s/%/\\x/g')" >embedded.svg
expect 0 syscost plot before.json after.json -o alone.svg
cmp embedded.svg alone.svg || fail "the page holds another picture"

for i in "${!AWKWARD[@]}"; do
	# shellcheck disable=SC2016
	make_file "awkward$i.json" 'result($text; [row("r/" + $text; 5), absent("r/no"; "failed"; $text)]) |
		.host.cpu.name = $text | .host.mitigations.vulnerabilities[$text] = $text |
		.warnings = [$text]' --arg text "${AWKWARD[i]}"
done
expect 0 syscost report awkward*.json -o awkward.html
lacks awkward.html "<script"
markup_text awkward.html >words
for text in "${AWKWARD[@]}"; do
	has words "r/$text"
	has words "CPU: $text"
done
[[ ! -e ran ]] || fail "a label was run as a command"
