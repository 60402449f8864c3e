#!/usr/bin/env bash
# Which function a change is put down to, and which line.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../trees.sh
. "$(dirname "$0")/../trees.sh"

tree base.json '0 entry 1 300, 1 write 1 100, 2 privs 1 20, 2 copy 1 500, 3 lock 1 8'

# An edit is blamed for its callees, and one instruction above does not swallow it.
tree new.json '0 entry 1 299, 1 write 1 100, 2 privs 1 42, 3 getxattr 1 20, 4 resolve 1 92, 3 lock 1 8 0 1, 2 copy 1 500, 3 lock 1 8'
causes 'privs 142, entry -1'
holds out '.causes[0] | .side == "new.json" and .rows == {"syscall/write": 142} and .events == {locked: 1}
	and [.callees[] | .name, .change] == ["getxattr", 112, "lock", 8] and .file == null and .edited == null'
expect 1 syscost compare base.json new.json --fail-on more
fits out
has out 'privs: +142, +1 locked now calls getxattr (+112), lock (+8) syscall/write +15.3%'
has out 'give --symbols a vmlinux'
lacks out resolve
expect 0 syscost compare base.json new.json --format commit
has out 'now calls getxattr (+112), lock (+8)'
expect 0 syscost compare base.json new.json --full
has out 'resolve +92'
has out 'what differs'
jq '.results[0].count.boots = 2' new.json >few.json
mv few.json new.json
causes ''

# 3.448% is rounded once, as in the table.
tree new.json '0 entry 1 300, 1 write 1 132, 2 privs 1 20, 2 copy 1 500, 3 lock 1 8'
expect 0 syscost compare base.json new.json
has out 'write: +32 syscall/write +3.4%'

# Code that only moved: by a rename, by inlining, into a wrapper, or to another caller.
tree new.json '0 entry 1 300, 1 write 1 100, 2 privs 1 20, 2 copy_page 1 500, 3 lock 1 11'
causes 'lock 3'
tree new.json '0 entry 1 300, 1 write 1 594, 2 privs 1 20, 2 lock 1 8'
causes ''
holds out '[.inlining[] | .function, .change] == ["write", -6] and .comparisons[0].verdict == "fewer"'
tree new.json '0 entry 1 300, 1 write 1 700, 2 privs 1 20, 2 lock 1 8'
causes 'write 100'
tree new.json '0 entry 1 300, 1 dispatch 1 24, 2 write 1 100, 3 privs 1 25, 3 copy 1 500, 4 lock 1 8'
causes 'entry 24, privs 5'
# What is called later goes with the edit that came first, though it is larger.
tree new.json '0 entry 1 300, 1 write 1 100, 2 privs 1 20, 2 queue 1 30, 1 leave 1 90, 2 copy 1 500, 3 lock 1 8'
causes 'write 30, entry 90'
holds out '[.causes[].follows] == [null, "write"]'
tree new.json '0 entry 1 300, 1 write 1 100, 2 privs 1 20, 2 queue 1 30, 1 leave 1 90, 2 copy 1 500, 3 lock 1 8' \
	'.code.sizes += {entry: 80, write: 80}'
causes 'entry 90, write 30'

# No-ops and ITS thunks are placement. Other thunks go with their user, unless a mitigation adds them.
tree new.json '0 entry 1 302 2, 1 write 1 100, 2 its_return_thunk 1 1, 2 privs 1 20, 2 copy 1 500, 3 lock 1 8'
causes ''
thunked='0 entry 1 300, 1 __x86_indirect_thunk_rax 1 4, 1 write 1 100, 2 __x86_indirect_thunk_rdx 2 8, 2 privs 1 20, 2 copy 1 500, 3 lock 1 8'
tree new.json "$thunked"
causes 'write 8, entry 4'
tree new.json "$thunked" '.host.mitigations.retpoline = "on"'
causes '[thunks] 12'

# A cause that repeats shows in a row that varies, and what varies does not.
tree base.json '0 entry 1 300, 1 privs 1 20, 1 wait 1 [900,500,1500], 2 sleep [1,0,2] [80,0,160]'
tree new.json '0 entry 1 300, 1 privs 1 162, 1 wait 1 [1400,600,1500], 2 sleep 2 160, 1 refill [0,0,1] [0,0,70]'
causes 'privs 142'
holds out '.comparisons[0].verdict == "inconclusive"'
# An event on a path that varies is named only if the row has gained it too.
tree base.json '0 entry 1 300, 1 alloc 1 [207,155,207]' '.results[0].count.ranges.events.locked = [0, 4]'
tree new.json '0 entry 1 300, 1 alloc 1 [214,162,214], 2 refill 1 46 0 1'
causes ''
tree base.json '0 entry 1 300, 1 alloc 1 [207,155,207]'
causes 'alloc 0'

# Lines. Three were added further up, and one that calls within a function that is inlined.
tree base.json '0 entry 1 300, 1 write 1 30' \
	'lines("10 write@fs/rw.c:5, 8 write@fs/rw.c:6 check@include/fs.h:20, 2 write@fs/rw.c:6 check@include/fs.h:24, 10 write@fs/rw.c:9")'
new='10 write@fs/rw.c:5, 8 write@fs/rw.c:6 check@include/fs.h:23, 2 write@fs/rw.c:6 check@include/fs.h:28, 10 write@fs/rw.c:9'
tree new.json '0 entry 1 300, 1 write 1 33, 2 notify 1 50' \
	"lines(\"$new, 3 write@fs/rw.c:6 check@include/fs.h:25, 50 write@fs/rw.c:6 check@include/fs.h:25 notify 1\")"
causes 'check 53'
holds out '.causes[0] | .file == "include/fs.h" and .line == 25 and .inlined_in == ["write"]'
holds out '[.directories[] | .directory, (100 * .percent | round) / 100] == ["include/", 16.06]'
expect 0 syscost compare base.json new.json --function check
fits out
has out 'write (inlined) syscall/write'
has out 'on new.json: line instructions with callees calls 23 8 8 25 3 53 notify 28 2 2'
expect 0 syscost show new.json --function notify --format json
holds out '.rows == [{name: "syscall/write", side: .rows[0].side, calls: 1, instructions: 50, inclusive: 50,
	exact: true, callers: {write: 1}, lines: []}]'
expect 2 syscost show new.json --function notifi
has err "no row runs 'notifi'; did you mean 'notify'?"
expect 0 syscost show new.json --format callgrind
mv out callgrind.out
has callgrind.out "fi=include/fs.h"
if have callgrind_annotate; then
	expect 0 callgrind_annotate --auto=no --show-percs=no --threshold=100 --tree=calling callgrind.out
	has out '766 PROGRAM TOTALS'
	has out "100 > ???:notify'syscall/write (2x)"
	[[ ! -s err ]] || fail "callgrind_annotate complains"
fi
# A newly inlined function belongs to the line that calls it.
tree new.json '0 entry 1 300, 1 write 1 42' \
	'lines("10 write@fs/rw.c:5, 8 write@fs/rw.c:6 check@include/fs.h:20, 2 write@fs/rw.c:6 check@include/fs.h:24, 12 write@fs/rw.c:8 lock@include/lock.h:3, 10 write@fs/rw.c:10")'
causes 'write 12'
holds out '.causes[0] | .file == "fs/rw.c" and .line == 8'
described out
described new.json
# A directory has the lines of its first run.
mkdir runs
cp new.json runs/1.json
jq '.seed = 2 | .started = "2030-01-01T00:00:00Z" | del(.code, .results[0].count.lines)' new.json >runs/2.json
expect 0 syscost compare base.json runs
has out 'write (fs/rw.c:8): +12'

while IFS='|' read -r damage message; do
	jq "$damage" new.json >bad.json
	expect 2 syscost show bad.json
	has err "$message"
done <<-'EOF'
	.results[0].count.calls[1][0] = 2|entry 2 of "calls"
	.results[0].count.calls[0][1] = 5|entry 1 of "calls"
	.results[0].count.calls[0][3] = [5, 6, 7]|entry 1 of "calls"
	.results[0].count.calls[0] += [range(12)]|entry 1 of "calls"
	.results[0].count.calls = [foreach range(300) as $i (0; 0; [$i, "f", 1, 1])]|of "calls"
	.results[0].count.lines[0] = 99|"lines" of its count
	.results[0].count.sites = [1, 99, 1, 1]|"sites" of its count
	.code.places[0] = 1|do not fit together
	.code.names = []|do not fit together
EOF
