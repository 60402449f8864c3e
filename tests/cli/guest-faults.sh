# shellcheck shell=bash
# Guests that break, and the exit statuses of --bisect, with a mock QEMU.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_mock_qemu

ab=(syscost ab --quick --accel tcg --kernel bzImage syscall/getpid --append '')

# breaks ORDER STATUS-WITH-BISECT MESSAGE [OPTION...]
breaks() {
	expect "$2" "${ab[@]}" --append "$1" --bisect "${@:4}"
	expect 1 "${ab[@]}" --append "$1" "${@:4}"
	has err "side '$1': $3"
	no_mock_left
}

breaks mock.panic 125 "the guest's kernel panicked while booting: a test"
has err "boot message 50"
lacks err "boot message 2 "
lacks err $'\033'
breaks mock.panic-later 125 "the guest's kernel panicked while measuring: a test"
breaks mock.reset 125 "the guest reset or powered off while booting, and its console is empty"
breaks mock.hang 125 "the guest hung while booting" --timeout 0.3
has err "the last thing it said"
breaks mock.refuse 128 "QEMU exited with status 1"
has err "qemu: invalid option"
breaks mock.chatter 128 "something other than syscost wrote"

# signalled SIGNAL STATUS [OPTION...]: while one guest hangs, and the other may be stopped.
signalled() {
	local status=0

	rm -f hanging
	"${ab[@]}" --append mock.hang fs/create-fsync --dir disks "${@:3}" >out 2>err &
	eventually test -e hanging
	kill "-$1" $!
	wait $! 2>/dev/null || status=$?
	[[ $status == "$2" ]] || fail "SIG$1 gave status $status"
	no_mock_left
	[[ -z $(ls -A disks) ]] || fail "SIG$1 left a disk image"
}

mkdir disks
signalled INT 1
has err "interrupted"
lacks err "console log"
signalled TERM 128 --bisect
signalled KILL 137

bisect=(syscost ab --bisect --quick --accel tcg --kernel bzImage syscall/getpid)
expect 0 "${bisect[@]}"
expect 0 "${bisect[@]}" --append pti=on --append pti=off
expect 1 "${bisect[@]}" --append pti=off --append pti=on
grep -qE 'syscall/getpid \(\+[0-9.]+%\) is slower' err || fail "the row and its change are not named"
expect 0 "${bisect[@]}" --append pti=off --append pti=on --threshold 90
expect 125 "${bisect[@]}" --append '' --append mock.waver
has err "inconclusive"
expect 125 "${bisect[@]}" --append '' --append mock.skip
has err "the mock cannot"
expect 1 "${bisect[@]}" fs/create-fsync --append pti=off --append pti=on
expect 0 "${bisect[@]}" control/integer --append '' --append mock.slow-control

# git would take any other status for a verdict on the commit.
expect 128 "${bisect[@]}" --no-such-option
expect 128 "${bisect[@]}" --pairs
expect 128 "${bisect[@]}" --pairs 2
expect 128 "${bisect[@]}" no/such-benchmark
expect 128 "${bisect[@]}" --kernel absent
expect 128 "${bisect[@]}" --append={a,b,c}
expect 128 "${bisect[@]}" -o absent/file.json
expect 128 "${bisect[@]}" -o /dev/full
expect 128 syscost ab --bisect control/integer
expect 128 syscost ab --bisect=yes
expect 128 syscost abb --bisect
expect 128 bash -c '"$@" >/dev/full' bash "${bisect[@]}"

# An oops is shown from its start, without the registers.
expect 1 syscost run --accel tcg --kernel bzImage --append mock.oops syscall/getpid
has err 'kernel BUG at fs/a.c:7!'
lacks err RAX
