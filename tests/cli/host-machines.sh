#!/usr/bin/env bash
# Real machines, and lines that only the kernel's source shows, with their known answers.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sysroot.sh
source "$SYSCOST_SOURCE/tests/sysroot.sh"

machines=$SHARED_DATA/machines
[[ -f $machines/index.tsv ]] || skip "there is no ../shared/data/machines"

# states_are SYSROOT KPTI RETPOLINE MODE, where "-" stands for unknown.
states_are() {
	local want=" $2 $3 $4 "
	while [[ $want == *" - "* ]]; do want=${want/ - / unknown }; done
	expect 0 syscost host --sysroot "$1" --format json
	holds out ".mitigations | \" \(.kpti) \(.retpoline) \(.spectre_v2_mode) \" == \"$want\""
}

count=0
while IFS=$'\t' read -r name kpti retpoline mode _; do
	echo "$name"
	states_are "$machines/$name" "$kpti" "$retpoline" "$mode"
	jq -r '.mitigations.vulnerabilities | to_entries[] | "\(.key):\(.value)"' out >got
	(cd "$machines/$name/$CPU/vulnerabilities" && grep -H '' -- *) >want
	diff <(sort want) <(sort got) || fail "$name is not given verbatim"
	expect 0 syscost host --sysroot "$machines/$name"
	fits out
	count=$((count + 1))
done < <(tail -n +2 "$machines/index.tsv")
((count > 30)) || fail "only $count machines were replayed"

while IFS=$'\t' read -r file line kpti retpoline mode _; do
	echo "$line"
	new_machine
	vulnerability "$file" "$line"
	states_are root "$kpti" "$retpoline" "$mode"
done < <(tail -n +2 "$machines/rare-lines.tsv")
