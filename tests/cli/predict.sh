#!/usr/bin/env bash
# predict, from made-up prices, so that every answer is known exactly.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# result LABEL GETPID_NS READ_NS PAIR_NS
result() {
	jq -n --arg name "$1" --argjson ns "[$2, $3, $4]" '
		def row($name; $calls; $ns): {name: $name, copies: 1, status: "measured", calls: $calls,
			rounds: [range(7) | {ops: [1000], elapsed_ns: [1000 * $ns + 100 * (. - 3)]}]};
		{format: "syscost-result", version: 1, "label": $name, results: [
			row("syscall/getpid"; "getpid"; $ns[0]), row("syscall/read"; "read"; $ns[1]),
			row("syscall/openat"; "openat close"; $ns[2])]}'
}
result before 100 200 1000 >a.json
result after 150 300 1400 >b.json
result worse 200 400 1800 >c.json
jq -s '{format: "syscost-result", version: 1, sides: .}' a.json b.json >ab.json
jq -s '{format: "syscost-result", version: 1, sides: .}' a.json b.json c.json >abc.json
cat >counts <<'END'
% time     seconds  usecs/call     calls    errors syscall
------ ----------- ----------- --------- --------- ----------------
 70.00    0.700000           1    600000           read
 10.00    0.100000           1    100000           openat
 10.00    0.100000           1    100000           close
 10.00    0.100000           0    200000        17 ioctl
------ ----------- ----------- --------- --------- ----------------
100.00    1.000000           1   1000000        17 total
END
saved=(--strace counts --seconds 2)

# 600,000 x 100 ns + 100,000 x 400 ns + 200,000 x 50 ns
expect 0 syscost predict a.json b.json "${saved[@]}" --format json
holds out '.baseline_s == 2 and (.extra_s - 0.11 | fabs) < 1e-9 and .entry_share == 0.2'
holds out '.extra_low_s < .extra_s and .extra_s < .extra_high_s and .paired == false'
holds out '[.terms[].name] == ["read", "openat+close", "ioctl"]'
described out prediction
expect 0 syscost predict ab.json "${saved[@]}" --format json
holds out '(.extra_s - 0.11 | fabs) < 1e-9 and .paired'
expect 0 syscost predict abc.json --side 3 "${saved[@]}" --busy-cpus 2 --format json
holds out '(.extra_s - 0.11 | fabs) < 1e-9 and .b == "worse"'
sed 's/$/\r/' counts | iconv -t UTF-16 |
	expect 0 syscost predict b.json a.json --strace - --seconds 2 --format json
holds out '(.extra_s + 0.11 | fabs) < 1e-9'
mkdir repeats
cp b.json c.json repeats
expect 0 syscost predict a.json repeats "${saved[@]}" --format json
holds out '(.extra_s - 0.165 | fabs) < 1e-9 and .extra_low_s == null and .b == "repeats"'

expect 0 syscost predict a.json b.json "${saved[@]}"
fits out
has out 'Slowdown: +5.5'
has out 'openat+close 100,000 +400 ns +40.0 ms its row'
has out '20.0% of the calls had no row of their own'
has out 'Cache and TLB effects come on top'
has out 'separate runs'
expect 0 syscost predict ab.json "${saved[@]}" --format markdown
has out '| read |'
lacks out 'separate runs'
expect 0 syscost predict ab.json "${saved[@]}" --format csv
[[ $(awk -F, '$1 == "total" { printf "%d %.3f", NR, $4 }' out) == '5 0.110' ]] || fail 'wrong total'

# Through libc a call costs 30 ns more again, whichever call it is.
has_libc() {
	jq --argjson ns "$2" '.results += [.results[0] | .name = "entry/getpid-libc"
		| .rounds[].elapsed_ns[0] += 1000 * $ns]' "$1.json" >"$1-libc.json"
}
has_libc a 20
has_libc b 50
expect 0 syscost predict a-libc.json b-libc.json "${saved[@]}" --format json
holds out '(.extra_s - 0.14 | fabs) < 1e-9 and .calls == 1000000 and .entry_share == 0.2'
holds out '.terms[] | select(.name == "returns from libc") | .each_low_ns < 30 and .each_high_ns > 30'
expect 0 syscost predict a.json b-libc.json "${saved[@]}"
has out 'returns from libc (no row entry/getpid-libc)'

# Doubts about the prices are doubts about the prediction.
jq '.emulated = true | .partial = true | .host.warnings = ["turbo is on"]
	| .results[1].warnings = ["it wobbled"]
	| .results += [.results[0] | .name = "syscall/unused" | .calls = "unused" | .warnings = ["unheard"]]' \
	b.json >doubtful.json
for format in table markdown csv; do
	expect 0 syscost predict a.json doubtful.json "${saved[@]}" --format $format
	has out 'emulated: direction only'
	has out partial
done
expect 0 syscost predict doubtful.json doubtful.json "${saved[@]}" --format json
holds out '.emulated and .partial'
holds out '.warnings | any(. == "turbo is on") and any(. == "syscall/read: it wobbled") and all(test("unheard") | not)'
jq '.results += [.results[0] + {name: "sched/pingpong", calls: "write*2 read*2", part: "switch", parts: 2}]' \
	a.json >switches.json
jq '.results[-1] += {warnings: ["too few switches"], notices: [{code: "parts", text: "too few switches"}]}' \
	switches.json >unswitched.json
expect 0 syscost predict switches.json switches.json "${saved[@]}" --switches 10 --format json
holds out 'any(.terms[]; .row == "sched/pingpong") and (.emulated or .partial | not)'
expect 0 syscost predict switches.json unswitched.json "${saved[@]}" --switches 10 --format json
holds out 'all(.terms[]; .row != "sched/pingpong") and any(.unpriced[]; test("^context switches"))'
has err 'sched/pingpong: too few switches'

refused() {
	local message=$1
	shift
	expect 2 syscost predict "$@"
	has err "$message"
	[[ ! -s out && ! -e ran ]] || fail 'it went on'
}
head -n 2 counts >short
jq 'del(.results[0])' b.json >partial.json
refused 'give either' a.json b.json
refused 'give either' a.json b.json "${saved[@]}" -- touch ran
refused 'give two results' -- touch ran
refused 'give a second result' a.json -- touch ran
refused 'choose B with --side' abc.json -- touch ran
refused 'alone' ab.json b.json -- touch ran
refused 'syscall/getpid' a.json partial.json -- touch ran
refused 'needs --seconds' ab.json --strace counts
refused '--seconds' ab.json --strace counts --seconds 0
refused 'goes with --strace' ab.json --faults 3 -- touch ran
refused 'short: the table at line 1 has no row' ab.json --strace short --seconds 1
refused 'cannot read absent' ab.json --strace absent --seconds 1
refused 'absent/plot.svg' ab.json --plot absent/plot.svg -- touch ran

if have gnuplot; then
	expect 0 syscost predict ab.json "${saved[@]}" --plot overhead.svg
	has overhead.svg 'system calls per second'
	has overhead.svg '+5.5%: counts'
	expect 0 syscost predict b.json a.json "${saved[@]}" --plot gain.txt
	has gain.txt '-5.5%: counts'
	expect 0 syscost predict a.json a.json "${saved[@]}" --plot none.svg
fi

expect 1 syscost predict ab.json -- no-such-program
has err "cannot run 'no-such-program'"
expect 1 env PATH="$WORK" "$SYSCOST_BUILD/syscost" predict ab.json -- /bin/true
has err 'install the package strace'
mkdir refusing
printf '#!/bin/sh\nexit 1\n' >refusing/strace
chmod +x refusing/strace
expect 1 env PATH="$WORK/refusing:$PATH" syscost predict ab.json -- true
has err 'strace exited with status 1 and counted nothing'

strace -o /dev/null true 2>/dev/null || skip 'strace cannot trace here'

# Twice, children included, each time with the whole input and with its output kept out of ours.
head -c 500 /dev/zero >input
expect 0 syscost predict ab.json --format json -- \
	sh -c 'dd bs=1 of=copy status=none; wc -c <copy >>runs; echo noise' <input
has err 'running this twice'
[[ $(xargs <runs) == '500 500' ]] || fail "the runs saw $(xargs <runs)"
holds out '.terms[0] | .name == "read" and .count > 500 and .count < 600'
holds out '.baseline_s > 0 and .page_faults > 0 and .context_switches > 0'

expect 1 syscost predict ab.json -- sh -c 'exit 3'
has err 'sh exited with status 3 under strace'
expect 1 syscost predict ab.json -- mkdir once
has err 'in its second run'
expect 0 syscost predict ab.json --ignore-failure -- sh -c 'exit 3'

# eventually COMMAND...
eventually() {
	for _ in {1..3000}; do
		"$@" && return
		sleep 0.02
	done
	fail "never true: $*"
}
is_stopped() { grep -q '^State:.T' "/proc/$1/status"; }
is_gone() { [[ ! -e /proc/$1 ]]; }

# The whole run took at least the program's time and the stop, however slow the machine is.
start_us=${EPOCHREALTIME/./}
syscost predict ab.json --format json -- \
	sh -c 'mkdir traced 2>/dev/null || { echo $$ >stopped; kill -STOP $$; }' >out 2>err &
eventually test -s stopped
eventually is_stopped "$(<stopped)"
sleep 1
kill -CONT "$(<stopped)"
wait $!
holds out ".baseline_s < $((${EPOCHREALTIME/./} - start_us)) / 1e6 - 0.9"
has err 'the command was stopped for'

# Killed in either run, it takes along even a grandchild that has a session and ignores SIGTERM.
for before in : 'mkdir second 2>/dev/null && exit'; do
	rm -f stray
	syscost predict ab.json -- sh -c "$before"'
		setsid sh -c "trap \"\" TERM; echo \$\$ >stray; exec sleep 100" & wait' >out 2>err &
	eventually test -s stray
	kill -KILL $!
	eventually is_gone "$(<stray)"
done

# What the installed strace really writes. Older ones have no -U.
for form in -c -C '-c -w' '-c -S name' '-c -U name,errors,calls' '-c -U calls,max-time,time'; do
	# shellcheck disable=SC2086 # a form is several words
	if ! strace $form dd if=input of=/dev/null bs=1 2>real; then
		leave_out "this strace refuses $form"
		continue
	fi
	expect 0 syscost predict ab.json --strace real --seconds 1 --format json
	holds out '.terms[0] | .name == "read" and .count > 500 and .count < 600'
done

# What compare withholds, predict does not promise.
jq '.sides[].adaptive = true | .sides[].results[].rounds |= .[:6]' ab.json >unscreened.json
expect 0 syscost compare unscreened.json --format json
holds out 'all(.comparisons[]; .screened and .low == null)'
expect 0 syscost predict unscreened.json "${saved[@]}" --format json
holds out '(.extra_s - 0.11 | fabs) < 1e-9 and .low == null and .extra_high_s == null'
jq '.sides[].results[].rounds[].waiting = 0 | .sides[1].results[1].rounds[].waiting = 0.5' ab.json >disturbed.json
expect 0 syscost compare disturbed.json --format json
holds out '.comparisons[1] | .name == "syscall/read" and .ratio == null'
expect 0 syscost predict disturbed.json "${saved[@]}" --format json
holds out '.terms[] | select(.name == "read") | .basis == "entry"'
has err 'syscall/read gives no price, since other work had 50%'
jq '.sides[1].results[0].rounds[].waiting = 0.5' disturbed.json >no-entry.json
expect 2 syscost predict no-entry.json "${saved[@]}"
has err 'syscall/getpid gives no price, since other work had 50%'
jq '.tool.compiler = "gcc 12"' a.json >gcc.json
jq '.tool.compiler = "clang 19"' b.json >clang.json
expect 0 syscost predict gcc.json clang.json "${saved[@]}"
has out "no interval, since the runs differ in"

# --bisect is ours only where it is an option.
expect 2 syscost predict absent.json -- git --bisect
expect 2 syscost predict absent.json --strace --bisect --seconds 1
