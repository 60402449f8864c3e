# shellcheck shell=bash
# --host --reboot on a mock machine: breaks, panics and --resume.
# shellcheck source=../hosts.sh
. "$(dirname "$0")/../hosts.sh"
use_mock_machine

common=("${HOST[@]}" --reboot --quick --settle 0 --wrap mock-wrapper syscall/getpid)
versioned_kernel bzImage 6.2.0
ab=(syscost ab "${common[@]}" --kernel bzImage --append pti=off --append pti=on -o night/)
run=(syscost run "${common[@]}" --rounds 1 -o run.json)

saved() {
	[[ $(find night -path '*.boots/*.json' | wc -l) == "$1" ]] || fail "$1 boots should be saved"
}

# break_off SIGNAL N OPTION...: while the nth boot is measuring.
break_off() {
	trouble "$2" wait
	"${ab[@]}" "${@:3}" &>log &
	eventually test -e waiting
	refused 'another syscost is rebooting it' syscost run "${HOST[@]}"
	refused 'another syscost is still at work' "${ab[@]}" --resume
	rm waiting
	kill "-$1" $!
}

break_off TERM 4
expect 1 wait $!
has log 'the same command with --resume goes on'
saved 3
holds night/*.json '.partial and .comparisons[0].samples == 1'
left_as_found

refused '--append has changed' "${ab[@]/pti=on/pti=auto}" --resume
refused '--latency has changed' "${ab[@]}" --resume --latency
refused 'the choice of benchmarks has changed' "${ab[@]}" --resume control/integer
cp bzImage original
put bzImage 0x1000 x
refused 'the kernel or initrd of side 1 has changed' "${ab[@]}" --resume
mv original bzImage
mock-boot faraway /boot/vmlinuz-6.1.0-usual root=/dev/vdb
refused "the machine's own kernel or arguments have changed" "${ab[@]}" --resume
mock-reset faraway
left_as_found

# A laptop that dies leaves the machine in a kernel on trial.
break_off KILL 2 --resume
wait $! || true
saved 4
refused 'another syscost is rebooting it, or broke off' "${ab[@]}"
refused 'has not brought its machine back' "${ab[@]}" --resume --latency
refused 'or broke off' syscost host --host faraway --ssh mock-ssh --host-dir "$WORK"
# A later run on another machine breaks off in the same directory.
mock_machine elsewhere
expect 1 syscost run --host elsewhere --ssh mock-ssh --host-dir "$WORK" --reboot --append mock.panic -o night/

trouble 3 crash
expect 1 "${ab[@]}" --resume
has err 'boot 7 of 12'
has err 'it reset while measuring'
saved 6
left_as_found

before=$(boots)
trouble 2 disconnect
expect 0 "${ab[@]}" --resume
saved 12
(($(boots) - before == 6 + 1 + 1)) || fail "it took $(($(boots) - before)) more boots"
holds night/*.json '(.partial | not) and .comparisons[0].samples == 6'
refused 'has changed' "${ab[@]}" --resume
left_as_found

trouble 0 loading
expect 0 "${run[@]}"
left_as_found

# The first Ctrl-C does not stop the way back, and a kexec that outlives it leaves nothing loaded.
for boot in 0 1; do
	trouble $boot slow-loading
	"${run[@]}" --append pti=off &>log &
	eventually test -e waiting
	kill -TERM $!
	wait $! || true
	eventually test ! -e waiting
	left_as_found
done

expect 1 "${run[@]}" --append mock.panic
has err 'it came up without mock.panic; the kernel may have panicked'
left_as_found
expect 0 "${run[@]}" --append mock.no-kexec
left_as_found

expect 1 "${run[@]}" --append mock.hang --boot-timeout 1
has err 'it did not answer within 1 s'
has err 'is not back on its first kernel'
mock-reset faraway
rm -r "$THERE/syscost-host"
hanging=(syscost ab "${common[@]}" --bisect --append '' --append mock.hang --boot-timeout 3)
expect 128 "${hanging[@]}"
mock-reset faraway
rm -r "$THERE/syscost-host"
# A lab can switch it off and on.
# shellcheck disable=SC2016
expect 125 "${hanging[@]}" --boot-with 'mock-boot faraway "$SYSCOST_KERNEL" "$SYSCOST_CMDLINE"'
left_as_found

echo "$USUAL mock.no-kexec" >machines/faraway/usual
mock-reset faraway
expect 1 "${run[@]}"
has err 'kexec cannot load the kernel'
has err 'Operation not permitted'
[[ -z $(ls -A "$THERE") ]] || fail "files were left there"

echo "$USUAL mock.inhibited" >machines/faraway/usual
mock-reset faraway
expect 1 "${run[@]}"
has err 'it would not reboot: Operation inhibited'
USUAL+=' mock.inhibited' left_as_found
