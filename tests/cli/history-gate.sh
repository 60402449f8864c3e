#!/usr/bin/env bash
# history --fail-on, on the directories that real nightly jobs leave.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../nights.sh
. "$(dirname "$0")/../nights.sh"

# Two series alternate. The second is 30% slower throughout, and the first steps by 10%.
stepping='if $i % 2 == 1 then times(1.3) elif $i >= 24 then times(1.1) else . end'
while read -r difference; do
	nights d 36 "$difference | $stepping"
	steps '24 slower open'
	holds out '.rows == 4 and .steps[0].series != null and (.steps[0].ratio - 1.1 | fabs) < 0.02'
	noticed series
	gate 1
	nights d 36 "$difference | times(1 + \$i % 2 * 0.3)"
	steps '' --fail-on slower
done <<-'EOF'
	.host.kernel.release = ["6.6.50", "6.12.3"][$i % 2]
	.host.cpu.name = ["one", "another"][$i % 2]
	.side.with = ["none", "seccomp"][$i % 2]
	.host.kernel.build_id = "\($i % 2)"
	.host.kernel.release = ["6.6.\(50 + ($i / 24 | floor))", "6.12.3"][$i % 2]
	.host.kernel.release = "\(["6.6", "6.12"][$i % 2]).\($i)"
	.host.kernel.release = "7.3.0-rc\($i / 14 | ceil)-\(["00\($i)-g\($i)fe", "next-2026\($i)"][$i % 2])"
	.host.kernel.build_id = ["\($i)", "fixed"][$i % 2]
	.host.kernel.build_id = "\($i)" | .host.cpu.name = ["one", "another"][$i % 2]
EOF
nights d 36 ".side.with = [\"none\", \"seccomp\"][\$i % 2] | $stepping"
gate 1
has out 'In the series with --with none.'
has err 'syscall/a (--with none) has stepped up'
gate 0 --ignore syscall/a
steps '24 slower ignored' --fail-on slower --ignore syscall/a
# Each series is drawn against its own releases, or by date if it has only one.
nights d 36 '.host.kernel.release = ["6.6.50", "6.12.3"][$i % 2]'
expect 0 syscost plot d --kind trend -o trend.dat
has trend.dat UTC
expect 0 syscost plot d --kind trend --against release -o trend.dat
[[ $(grep -cP '^\d+\t"?6\.6\.50"?$' trend.dat) == 2 ]] || fail "the other series has its ticks"
# A succession is one series, also if it once goes back.
nights d 30 '.host.kernel.release = "6.\([1, 2, 1, 3, 4][$i / 6 | floor])" | if $i >= 18 then times(1.1) else . end'
steps '18 slower open'
holds out '.rows == 2 and .steps[0].series == null'

if [[ -d $SHARED_DATA/reported ]]; then
	expect 1 syscost history "$SHARED_DATA/reported/history-two-kernels" --fail-on slower --format json
	holds out '[.steps[] | [(.file | test("n24")), .series, (.ratio * 1000 | round)]]
		== [[true, "kernel release 6.6.50", 1099]]'
else
	leave_out "there is no ../shared/data/reported"
fi

# failing TEXT: each as "RUN KIND STATUS".
failing() {
	expect "$([[ $1 == *open ]] && echo 1 || echo 0)" syscost history d --fail-on slower --format json "${@:2}"
	holds out "[.failing[] | \"\(.file | scan(\"n([0-9]+)\")[0]) \(.kind) \(.status)\"] | join(\", \") == \"$1\""
}
fails='.results[0] |= {name, copies, status: "failed", reason: "it crashed"}'
nights d 20 "if \$i >= 10 and \$i % 2 == 0 then $fails else . end"
failing '10 intermittent open'
described out history
failing '' --accept cn18.json
nights d 20 "if \$i >= 12 and \$i < 17 then $fails else . end"
failing ''
nights d 20 'if $i >= 15 then del(.results[0]) else . end'
failing '15 missing open'
failing '15 missing accepted' --accept cn15.json
failing '15 missing ignored' --ignore syscall/a
nights d 20 'if $i >= 16 then del(.results[0]) else . end'
failing ''
nights d 21 'if $i % 7 > 0 then del(.results[0]) else . end'
failing ''
nights d 20 ".tool.compiler = \"gcc 12\" | if \$i >= 18 then .tool.compiler = \"gcc 14\" | $fails else . end"
failing '18 failed open'

future='.started = (32000000000 + $i | todate)'
nights d 20 "if \$i < 2 then $future elif \$i >= 12 then times(1.18) else . end"
steps '12 slower open'
noticed left-out
nights d 20 "if \$i < 1 then $future elif \$i >= 18 then $fails else . end"
failing '18 failed open'
nights d 20 "if \$i >= 17 then $future else . end"
gate 1
has err '3 runs are dated in the future'

# One odd boot on the night of a step.
nights d 12 'counted(.functions.entry = 323 | if $i >= 10 then .functions.getattr = 20 else . end
	| if $i == 10 then .low = 343 | .high = 370 | .ranges.functions.entry = [323, 350] else . end)'
steps '10 more open'
holds out '.steps[0] | (.after - .before | round) == 20 and .function == "getattr"'
expect 1 syscost history d --fail-on more --threshold 6
has out 'Caused by getattr: syscall/a.'
steps '10 more null' --fail-on more --threshold 7

# Fewer instructions, and two more of them locked.
nights d 6 'counted(.events = {locked: 0, thunks: 1}
	| if $i >= 4 then .functions.entry -= 50 | .events = {locked: 2, thunks: 2} else . end)'
steps '4 more open, 4 fewer null'
holds out '[.steps[] | .event, (.after - .before | round)] == ["locked", 2, null, -50]'
expect 1 syscost history d --fail-on more --threshold 50
has out 'syscall/a: locked'
lacks out nan
lacks out inf
expect 0 syscost plot d --kind trend -o trend.dat
has trend.dat '+2 locked'
