#!/usr/bin/env bash
# Sides, wrappers and settings.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# Ten times the work: an answer that no noise can turn.
slow='env PLANTED_PERCENT=900'
expect 1 syscost-test ab --pairs 12 --wrap env --wrap "$slow" --label old --label new \
	--fail-on slower -o ab.json test/planted/getpid
fits out
holds ab.json '[.sides[].label] == ["old", "new"] and (.sides | all(.host.cpu.family > 0))'
holds ab.json '.comparisons[0] | .side == "new" and .verdict == "slower" and .low > 1'
holds ab.json '[.sides[].results[0].rounds | map(.ops)] | .[0] == .[1] and (.[0] | length) == 12'
cp out table
expect 0 syscost show ab.json
cmp out table || fail "show prints another table than ab did"

expect 0 syscost-test ab --quick --wrap "$slow" --wrap '' --wrap env --fail-on slower \
	--format json test/planted/getpid
holds out '[.comparisons[].verdict] == ["faster", "faster"]'

# A side a thousand times slower is not given the other's full batch of some 25 operations.
expect 0 syscost-test ab --quick --pairs 6 --wrap env --wrap 'env PLANTED_PERCENT=99900' \
	--format json test/paced/plain
holds out '[.sides[1].results[0].rounds[].ops[]] | max == 1'

# Every pair has fresh processes, and quoted words reach the wrapper whole.
expect 0 syscost ab --quick --pairs 6 --format json syscall/getpid \
	--wrap "sh -c 'echo \"\$0\" >>starts; exec \"\$@\"' 'a \$(b) c'"
[[ $(grep -cxF "a \$(b) c" starts) == 12 ]] || fail "the wrapper saw: $(cat starts)"
holds out '[.sides[].label] == ["A", "B"]'

# broken WRAPPER MESSAGE
broken() {
	expect 1 syscost ab --timeout 2 --wrap env --wrap "$1" -o none.json syscall/getpid
	has err "$2"
	[[ ! -s out && ! -e none.json ]] || fail "the wrapper $1 gave figures"
}

broken "sh -c 'echo Welcome; exec \"\$@\"' sh" "printed 'Welcome'"
broken "sh -c 'printf Password:; sleep 60'" "printed 'Password:'"
broken "sh -c 'echo {}; exec \"\$@\"' sh" "printed '{}'"
broken "sh -c 'exit 3'" "exited with status 3"
broken "sh -c 'exec \"\$@\" </dev/null' sh" "before its work was done"
broken "sh -c 'echo \$\$ >sleeper; exec sleep 60'" "no answer"
[[ ! -d /proc/$(cat sleeper) ]] || fail "the hung wrapper was left running"
broken no-such-wrapper "cannot run no-such-wrapper"

# A wrapper that breaks later costs only the pairs still to come.
expect 1 syscost ab --quick --pairs 9 -o late.json syscall/getpid --wrap env \
	--wrap "sh -c 'echo >>count; test \$(wc -l <count) -le 3 && exec \"\$@\"' sh"
holds late.json '.sides | all(.partial and (.results[0].rounds | length) == 3)'
holds late.json '.comparisons[0] | .verdict == "inconclusive" and .low == null'

status_of() {
	with-setting "$1" sed -n "s/^$2:\s*//p" /proc/self/status
}

if grep -q '^Seccomp:\s*0' /proc/self/status; then
	for setting in seccomp seccomp-args; do
		[[ $(status_of $setting Seccomp) == 2 ]] || fail "$setting installs no filter"
	done
	# The filter refuses an invalid call, which shows whose workers are behind it.
	expect 0 syscost ab --quick --with none --with seccomp-args --format json syscall/getpid \
		entry/invalid
	holds out '[.sides[] | [.side.with, .results[].status]]
		== [["none", "measured", "measured"], ["seccomp-args", "measured", "skipped"]]'
	holds out '.comparisons[0].samples == (.sides[1].results[0].rounds | length)'
	expect 0 syscost run --quick --with seccomp --format json entry/invalid
	holds out '.results[0].status == "skipped"'
	expect 2 syscost ab --wrap 'with-setting seccomp' --wrap env --with none --with seccomp \
		syscall/getpid
	has err "the baseline has seccomp"
	expect 2 with-setting seccomp syscost ab --with none --with seccomp syscall/getpid
	has err "already"
else
	leave_out "a seccomp filter is in force already"
fi

if grep -q '^Speculation_Store_Bypass:\s*thread vulnerable' /proc/self/status; then
	[[ $(status_of ssbd Speculation_Store_Bypass) == "thread mitigated" ]] || fail "ssbd is off"
	expect 0 syscost ab --quick --with none --with ssbd syscall/getpid
else
	expect 2 syscost ab --with none --with ssbd syscall/getpid
	has err "--with ssbd"
	leave_out "SSBD cannot be switched for one process here"
fi

if ! grep -qs 'STIBP: conditional' /sys/devices/system/cpu/vulnerabilities/spectre_v2; then
	expect 2 syscost ab --with none --with stibp syscall/getpid
	has err "--with stibp"
fi
