#!/usr/bin/env bash
# A folder of src/ can include only the libraries that it names.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# includes STATUS LIBRARY HEADER: compiles the header as a source of that library would.
includes() {
	local command

	command=$(jq -r --arg dir "$SYSCOST_SOURCE/src/$2/" \
		'first(.[] | select(.file | startswith($dir))).command | sub(" -o .*"; "")' \
		"$SYSCOST_BUILD/compile_commands.json")
	echo "#include \"$3\"" >probe.c
	expect "$1" sh -c "$command -fsyntax-only probe.c"
}

includes 0 analysis result/result.h
for pair in result:analysis/comparison.h run:side/local.h report:run/plan.h report:plot/plot.h \
	util:host/host.h; do
	[[ -f $SYSCOST_SOURCE/src/${pair#*:} ]] || fail "there is no ${pair#*:}"
	includes 1 "${pair%:*}" "${pair#*:}"
	has err "${pair#*:}"
done
! grep -rn '#include ".*\.\./' "$SYSCOST_SOURCE/src" || fail "a relative path gets round the build"
