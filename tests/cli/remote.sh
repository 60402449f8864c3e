# shellcheck shell=bash
# --host without reboots, on mock machines.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine
mock_machine elsewhere

expect 0 syscost host "${HOST[@]}" --format json
holds out '.kernel.release == "6.1.0-usual" and .mitigations.kpti == "on"'
expect 0 syscost host "${HOST[@]}" --host elsewhere
fits out
has out 'kernel release 6.1.0-usual 6.1.0-usual'
has err 'host 2 is elsewhere'

# shellcheck disable=SC2016 # it must not be expanded
label='a "b" $(touch pwned)'"'"$'\n;é'
expect 0 syscost run "${HOST[@]}" --quick --rounds 2 --seed 7 --label "$label" --dir "$THERE" \
	--copies 1,all --latency -o run.json syscall/getpid fs/create-fsync
has out 'Kernel: 6.1.0-usual'
holds run.json '.seed == 7 and all(.results[]; .rounds | length == 2) and .results[0].latency.p50_ns > 0'
[[ $(jq -r .label run.json) == "$label" ]] || fail "the label was mangled"
holds run.json '.command | contains("--host HOST") and (contains("--ssh") | not)'
lacks run.json faraway
lacks run.json 192.0.2.7
left_as_found

# This program has no static one beside it, and takes its libraries along.
expect 1 syscost-test ab "${HOST[@]}" --quick --wrap env --wrap mock-wrapper --fail-on slower \
	test/paced/plain --format json
holds out '.comparisons[0].verdict == "slower" and .sides[0].tool.static == false'
holds out '[.sides[].label] == ["env", "mock-wrapper"]'

for command in run ab; do
	expect 0 syscost $command "${HOST[@]}" --host elsewhere --quick syscall/getpid -o two.json
	holds two.json '[.comparisons[].verdict] == ["descriptive"]'
	lacks two.json elsewhere
	expect 0 syscost compare two.json --format json
	holds out '.comparisons[0] | .side == "host 2" and .verdict == "descriptive" and .low == null'
done

run=(syscost run --quick --rounds 1 syscall/getpid)
refused 'nowhere: the connection ended: ssh: no route to nowhere' "${run[@]}" --host nowhere --ssh mock-ssh
refused 'cannot run absent' "${run[@]}" --host faraway --ssh absent
refused "not '-oProxyCommand=x'" "${run[@]}" --host -oProxyCommand=x --ssh mock-ssh
refused 'faraway: --cpu: CPU 8000 is not among' "${run[@]}" "${HOST[@]}" --cpu 8000
refused 'faraway: mkdir' "${run[@]}" --host faraway --ssh mock-ssh --host-dir "$WORK/absent"
refused 'cannot go with --host' "${run[@]}" "${HOST[@]}" --accel tcg
refused '--reboot is for another machine' "${run[@]}" --reboot
refused 'takes one --host' "${run[@]}" "${HOST[@]}" --host elsewhere --reboot
left_as_found

# A file that does not fit is not read as commands.
# shellcheck disable=SC2016
echo 'exec mock-ssh "$1" sh -c "/bin/mount -t tmpfs -o size=64k none small; exec sh"' |
	sed "s|small|$WORK/small|" >small-ssh
mkdir small
refused 'No space left' "${run[@]}" --host faraway --ssh 'sh small-ssh' --host-dir "$WORK/small"

# Meanwhile a second one is refused. Ctrl-C keeps the rounds that finished.
printf '#!/bin/sh\necho >>"%s/rounds"\nexec "$@"\n' "$WORK" >bin/counting
chmod +x bin/counting
has_rounds() {
	(($(wc -l <rounds) > 2))
}
start_long_run() {
	: >rounds
	"${run[@]}" "${HOST[@]}" --rounds 10000 --wrap counting -o long.json &>long.log &
	eventually has_rounds
}
is_clean() {
	[[ -z $(ls -A "$THERE") ]]
}
start_long_run
refused 'another syscost is measuring there' "${run[@]}" "${HOST[@]}"
refused 'another syscost has it' "${run[@]}" --host faraway --ssh mock-ssh --host-dir "$WORK/small"
kill -TERM $!
expect 1 wait $!
holds long.json '.partial and (.results[0].rounds | length) >= 2'
left_as_found
start_long_run
kill -KILL $!
eventually is_clean

# A claim goes with its boot.
mkdir "$THERE/syscost-host"
echo "other brief earlier $$" >"$THERE/syscost-host/claim"
expect 0 "${run[@]}" "${HOST[@]}"
left_as_found
[[ $(boots) == 1 && -z $(find . -name pwned) ]] || fail "it did more than measure"
