# shellcheck shell=bash
# try with real boots of a ready-made kernel. The toy vmlinux is not that kernel's, so the lines of
# the patch are known, and those of the counts are not.
# shellcheck disable=SC2016 # for make
# shellcheck source=../toy-tree.sh
. "$(dirname "$0")/../toy-tree.sh"
use_real_qemu 6.1

printf 'struct layout {\n\tint a;\n};\n' >tree/layout.h
commit layout
echo 'int __task_pid_nr_ns(void) { return 1; }' >tree/init/pid.c
mkdir tree/fs
echo 'obj-$(CONFIG_TOY_FS) += toy.o' >tree/fs/Makefile
echo 'int toy(void) { return 1; }' >tree/fs/toy.c
sed -i 's/hlt/cli/' tree/step.h
echo 'int data = 1;' >>tree/init/main.c
sed -i 's/int a;/long a;/' tree/layout.h

expect 1 try --append "$BRIEF" --fail-on more -o ../try.json -- syscall/getpid
has out '0 more, 0 fewer, 1 same'
has out 'No cache line is newly shared between CPUs, in 1 row'
has out 'it is not known whether anything ran this change'
has err 'it is not known whether anything ran the change'
holds try.json '[.sides[1].patch.changes[] | [.file, .kind, .function, .lines, .removed_lines, .needs, .symbols]] == [
	["fs/toy.c", "not-built", null, [1], [], "CONFIG_TOY_FS=y", []],
	["init/main.c", "no-code", null, [11], [], null, []],
	["init/pid.c", "code", "__task_pid_nr_ns", [1], [], null, ["__task_pid_nr_ns"]],
	["layout.h", "no-code", null, [2], [2], null, []],
	["step.h", "code", "step", [5], [5], null, ["start_kernel"]]] and .reach == null
	and .sides[1].patch.structures == ["struct layout"]'
holds try.json ".sides[0].side.commit == \"$(git -C tree rev-parse HEAD)\" and .sides[1].side.commit == null"
holds try.json 'all(.sides[].side; .with == "cgroup")'
! grep -F "$WORK" try.json || fail "the result has a directory of the user's"
described try.json

# From here the patch makes another kernel of it. These have no vmlinux.
export OLDER=$KERNEL
use_real_qemu 6.12
export BUILD='if grep -q cli step.h; then cp "$KERNEL" bzImage; else cp "$OLDER" bzImage; fi'
expect 0 try --append "$BRIEF" -o ../moved.json -- syscall/getpid
has out '0 more, 1 fewer, 0 same'
holds moved.json '[.sides[].host.kernel.release | startswith("6.1.")] == [true, false]
	and .comparisons[0].verdict == "fewer"'

# The counts of a kernel are kept, so the same try counts nothing. A mock gives the times.
mkdir bin
cat >bin/qemu-system-x86_64 <<-END
	#!/bin/sh
	echo 99 >"$WORK/load"
	case "\$*" in
	*-plugin*-kernel* | *-kernel*-plugin*) exit 1 ;;
	*-kernel*) exec "$SYSCOST_SOURCE/tests/mock-qemu" "\$@" ;;
	esac
	exec $(type -P qemu-system-x86_64) "\$@"
END
chmod +x bin/*
PATH=$WORK/bin:$PATH
expect 1 try --append pti=off -- syscall/getpid
use_mock_machine
expect 0 unshare -rm sh -c 'echo 0 >load && mount --bind load /proc/loadavg && cd tree && exec "$@"' sh \
	syscost try --build "$BUILD" --image bzImage --append "$BRIEF" --time --accel tcg --pairs 8 -o ../timed.json \
	-- syscall/getpid
# The load that it made itself is no competition.
has load 99
lacks err 'load average'
fits out
grep -Eq '^syscall/getpid +-[0-9.]+% +\+?0\.0% .* same$' out || fail "the work is not beside the time"
has out 'These times are emulated'
holds timed.json '[.timed.comparisons[] | [.name, .samples]] == [["syscall/getpid", 8]]'

# On another machine it can go on after an interruption, and leaves nothing in the tree.
there=(env -C tree syscost try --build "$BUILD" --image bzImage --time "${HOST[@]}" --reboot --settle 0 --pairs 8
	--append "$BRIEF" -o ../timed.json)
git -C tree status --short --ignored >before
"${there[@]}" -- syscall/getpid &>log &
eventually grep -q 'boot 2 of 16' log
kill $!
wait $! || true
expect 0 "${there[@]}" --resume -- syscall/getpid
lacks err 'boot 1 of 16'
holds timed.json '[.timed.comparisons[] | [.name, .samples]] == [["syscall/getpid", 8]]'
git -C tree status --short --ignored | diff before - || fail "the tree has changed"
left_as_found
