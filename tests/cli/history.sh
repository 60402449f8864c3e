#!/usr/bin/env bash
# history: the steps in a directory of runs, their causes, and the gate.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../nights.sh
. "$(dirname "$0")/../nights.sh"

nights d 20 'if $i >= 12 then times(1.18) | .host.kernel.release = "6.2" | .host.boot = "1" else . end'
steps '12 slower open'
holds out '.steps[0] | .name == "syscall/a" and .file == "d/cn12.json" and .changed == ["kernel"] and
	.low < 1.18 and .high > 1.18 and .high - .low < 0.04 and .machine_moved == false'
gate 1
fits out
has out 'Run 13, 2018-01-13: cn12.json kernel release: 6.1 -> 6.2'
has err 'syscall/a has stepped up, and not come back down'
has err '--accept cn12.json'
gate 0 --accept cn12.json
gate 0 --accept d/an13.json
gate 1 --accept bn11.json
gate 0 --accept 2018-01-13
gate 1 --accept 2018-01-12
gate 1 --recent 8
gate 0 --recent 7
gate 0 --threshold 20
gate 2 --accept never.json
has err "'never.json' is neither a run in d nor a day"
expect 2 syscost history d --fail-on more
expect 0 syscost history d --format csv
has out 'syscall/a,1,1,d/cn12.json,2018-01-13T09:46:40Z,1.1'
expect 0 syscost history d --format markdown
has out '| syscall/a |'

expect 1 syscost history d/*.json --fail-on slower
expect 2 syscost history d/cn0.json d/missing.json
expect 2 syscost history d d

# Times can be written in other ways, and in other zones.
sed -i 's/2018-01-13T09:46:40Z/2018-01-12 09:46:41.5-00:00/; s/2018-01-12T09:46:40Z/2018-01-12T19:46:40+10:00/' d/*
steps '12 slower open'

# Files that are no runs of the series change nothing.
cp d/cn12.json d/copy.json
echo '{"format": "syscost-res' >d/cut.json
echo notes >d/README
jq '.partial = true | .started = "2018-02-01T00:00:00Z" | .results[0].ns_per_op = 1' d/cn0.json >d/partial.json
jq 'del(.started)' d/cn0.json >d/undated.json
jq '{format, version, sides: [., .]}' d/cn0.json >d/ab.json
steps '12 slower open'
holds out '.runs == 20 and ([.notices[].code] | sort) == ["copy", "left-out", "left-out", "left-out", "left-out"]'

# The first night fails with a new kernel, and otherwise the second.
nights d 25 'if $i >= 24 then times(1.18) | .host.kernel.release = "6.2" else . end'
steps '24 slower open'
nights d 20 'if $i >= 19 then times(1.18) else . end'
gate 0
has err 'syscall/a: well above the usual in the last run'
nights d 20 'if $i >= 18 then times(1.18) else . end'
gate 1
has out 'No condition changed: the machine moved, not the kernel.'
nights d 12 'del(.host) | if $i >= 6 then times(1.18) else . end'
gate 1
has out 'These runs do not say which kernel they measured.'

nights d 24 'if $i >= 8 and $i < 16 then times(1.18) | .side.with = "seccomp" else . end'
steps '8 slower undone, 16 faster null' --fail-on slower
holds out 'all(.steps[]; .changed == ["--with"])'
nights d 24 'times(if $i < 8 then 1 elif $i < 16 then 1.2 else 1.1 end)'
steps '8 slower open, 16 faster null'
nights d 12 '.results[0].control = true | if $i >= 6 then times(1.18) else . end'
steps '6 slower null' --fail-on slower
nights d 20 'if $i == 9 then times(1.5) else . end'
steps '' --fail-on slower
nights d 30 'times(1 + $i / 200)'
steps ''
noticed drift syscall/a
nights d 4 'if $i >= 2 then times(2) else . end'
gate 1
has err 'judged no row: it takes 5 undisturbed runs'

# Other work makes no step, and hides none.
nights d 20 '.results[0].calls = "read" | if $i >= 10 then times(2) | .results[0].calls = "pread" else . end'
steps ''
noticed work syscall/a
nights d 20 '.pace.batch_ms = 1 | if $i == 10 then times(3) | .pace.batch_ms = 2 elif $i > 10 then times(1.18) else . end'
steps '11 slower open'
nights d 20 'if $i >= 8 then .results[0].rounds = [{ops: [1], elapsed_ns: [150], waiting: 0.4}] else . end'
steps ''
noticed contention syscall/a
nights d 20 '.results[0].rounds = [{ops: [1], elapsed_ns: [if $i >= 8 then 150 else 100 end], waiting: 0.4}]'
steps '8 slower open'
nights d 20 'if $i % 4 == 0 then del(.results[0]) elif $i >= 12 then times(1.18) else . end'
steps '13 slower open'

nights d 8 'if $i >= 6 then .results[0] |= {name, copies, status: "failed", reason: "it crashed"} else . end'
gate 1
has out 'Failing since cn6.json: syscall/a.'
gate 0 --accept cn6.json
nights d 8 'if $i >= 6 then .results[0] |= {name, copies, status: "skipped", reason: "no device"} else . end'
gate 1
has out 'Skipped since cn6.json: syscall/a.'
has err 'no longer measured, since cn6.json: no device'

# When all rows step at once, the answer still fits a screen.
nights d 12 'reduce range(100) as $row (.; add("syscall/r\($row)"; if $i >= 6 then 150 + $row else 100 end))'
gate 1
has out 'and 84 more rows'
(($(wc -l <out) <= 24)) || fail 'the steps do not fit a screen'
expect 0 syscost history d --top all
[[ $(grep -c '^syscall/r' out) == 100 ]] || fail '--top all leaves out steps'
expect 1 syscost history d --only syscall/b --fail-on slower --format json
holds out '.steps == [] and .left_out == 101'
expect 0 syscost history d --top 2 --format json
holds out '[.steps[].name] == ["syscall/r99", "syscall/r98"]'

# Pictures lead with what stepped, against dates or releases, however many the runs.
expect 0 syscost plot d --kind trend -o trend.dat
[[ $(grep -A2 '^# table panels' trend.dat | tail -n 1) == '"syscall/r99: +14'* ]] || fail 'the largest step does not lead'
has trend.dat 'Left out: 90 of 102 rows.'
nights d 120 'if $i >= 70 then times(1.18) | .host.kernel.release = "6.2" else . end'
expect 0 syscost plot d --kind trend -o trend.dat
has trend.dat $'70\t"6.2"'
has trend.dat $'1\t70\tNaN\t70\tNaN\t"+1'
expect 0 syscost plot d/*.json --against date -o trend.dat
has trend.dat '"2018-01-02"'
expect 0 syscost plot d --kind trend --only syscall/b --changed -o trend.dat
has trend.dat 'None of these rows is known to have changed.'
expect 2 syscost plot d --kind trend --against moon
expect 2 syscost plot d --against date
expect 0 syscost plot d -o cost.dat
has cost.dat 'cost.gp'
expect 0 syscost report d -o page.html
has page.html '1 step: 1 slower (0 open), 0 faster.'
has page.html 'kernel release: 6.1 -&#62; 6.2'
if have gnuplot; then
	has page.html 'alt="Trend"'
	expect 0 syscost plot d --kind trend
	fits out
fi

# A regression that keeps growing has no level, and half a repair is none.
nights d 33 'times(if $i >= 30 then pow(1.18; $i - 29) else 1 end)'
steps '30 slower open'
holds out '.steps[0] | .low < 1.18 and .high > 1.64'
nights d 30 'times((1 + ($i * $i * 5 % 13 - 6) / 130) * if $i >= 26 then 1.12 elif $i >= 16 then 1.4 else 1 end)'
steps '16 slower open, 26 faster null'

# A call that began to enter the kernel, and then ceased to.
nights d 7 'counted(if $i == 3 or $i == 4 then . else .functions.entry = 0 end)'
steps '3 more undone, 5 fewer null' --fail-on more
holds out '[.steps[] | .before, .after | round] == [0, 312, 312, 0]'
expect 0 syscost history d
lacks out nan
lacks out inf

# One exact count is enough, but not if a rebuild has only moved code, or if too few boots saw it.
nights d 3 'counted(if $i == 2 then .functions.entry += 1 else . end)'
steps '2 more open'
holds out '.steps[0] | .before == 312 and .after == 313 and .low == .ratio and .high == .ratio'
expect 1 syscost history d --fail-on more
gate 2
nights d 3 'counted(if $i == 1 then .functions.entry += 8 else . end)'
steps '1 more undone, 2 fewer null' --fail-on more
nights d 6 '.host.kernel.build_id = "\($i)" | counted(.functions.its_return_thunk = $i % 3 |
	if $i >= 4 then .functions.entry += 1 else . end)'
steps '4 more open'
nights d 6 'counted(.boots = 2 | if $i == 5 then .functions.entry += 8 else . end)'
steps ''
noticed unconfirmed syscall/a
nights d 8 'counted(.functions.entry += $i % 3 + (if $i >= 5 then 30 else 0 end) |
	.low = .functions.entry - 3 | .high = .functions.entry + 3)'
steps '5 more open'
result 100 >d/times.json
expect 2 syscost history d
has err 'd/times.json holds times, but d/an1.json holds counts'

mkdir empty
expect 2 syscost history empty
has err 'there is no run in empty'
expect 2 syscost history d/times.json
has err 'Not a directory'
