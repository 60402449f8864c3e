# shellcheck shell=bash
# Whether anything ran a patch, in the text, the JSON and the gate.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../trees.sh
. "$(dirname "$0")/../trees.sh"

tree base.json '0 entry 1 300, 1 write 1 100' 'lines("300 entry@entry.c:1, 100 write@fs/rw.c:10")'
tree same.json '0 entry 1 300, 1 write 1 100' 'lines("300 entry@entry.c:1, 100 write@fs/rw.c:10")'
tree more.json '0 entry 1 300, 1 write 1 120' 'lines("300 entry@entry.c:1, 100 write@fs/rw.c:10, 20 write@fs/rw.c:11 check@fs/rw.h:3")'

# tried STATUS SIDE CHANGE [FILTER]
tried() {
	jq -s '{format: "syscost-result", version: 1, sides: .} | .sides[0].label = "old" | .sides[1].label = "new"
		| .sides[1].patch.changes = [{file: "fs/rw.c", kind: "code", removed_lines: []} + '"$3] | ${4:-.}" base.json "$2" >try.json
	expect 0 syscost compare try.json --format json
	mv out found.json
	expect "$1" syscost compare try.json --fail-on more
	fits out
}

tried 1 more.json '{function: "check", file: "fs/rw.h", lines: [3, 5, 6], symbols: ["write"]}'
has out 'check is run by syscall/write. No row takes the path to fs/rw.h:5-6 (check).'
holds found.json '.reached == {new: "ran"} and (.reach[0] | .rows == ["syscall/write"] and .unreached_lines == [5, 6])'
# As pandas saves it.
mv out plain
sed -E 's/^( *[0-9]+)(,?)$/\1.0\2/' try.json >points.json
expect 0 syscost compare points.json
cmp plain out || fail "whole numbers with a point read otherwise"
tried 1 more.json '{function: "write", lines: [11], symbols: ["write"]}'
has out 'write (fs/rw.c:11), edited: +20'
holds found.json '[.causes[].edited] == [true]'

# Costing nothing, and not being run, are different answers.
tried 0 same.json '{function: "write", lines: [10], symbols: ["write"]}'
lacks out 'Nothing ran'
tried 0 same.json '{function: "write", lines: [], removed_lines: [10], symbols: ["write"]}'
for change in '{function: "write", lines: [12], symbols: ["write"]}' '{function: "reboot", lines: [70], symbols: ["reboot"]}' \
	'{kind: "not-built", lines: [1], needs: "CONFIG_RW=y"}'; do
	tried 1 same.json "$change"
	has out 'Nothing ran this change'
	has err 'nothing ran the change in new'
	holds found.json '.reached == {new: "unreached"}'
done
has out 'fs/rw.c:1 is not built: it takes CONFIG_RW=y.'
tried 0 same.json '{kind: "no-code", lines: [1, 2]}'
has out 'fs/rw.c:1-2 holds no code'
holds found.json '.reached == {new: "no-code"}'

tried 0 same.json '{function: "write", lines: [10], symbols: ["write"]}' \
	'.timed.comparisons = [{name: "syscall/write", ratio: 1.1, low: 1.08, high: 1.12, verdict: "slower"}]'
has out 'The time of syscall/write moved, and the work did not.'

jq '.sides[1].patch.changes[0].lines = "ten"' try.json >bad.json
expect 2 syscost show bad.json
has err 'entry 1 of its "patch" is no change to a file'
