# shellcheck shell=bash
# try with real boots of a ready-made kernel. The toy vmlinux is not that kernel's, so the lines of
# the patch are known, and those of the counts are not.
# shellcheck disable=SC2016 # for make
# shellcheck source=../toy-tree.sh
. "$(dirname "$0")/../toy-tree.sh"
use_real_qemu

mkdir tree/fs
echo 'obj-$(CONFIG_TOY_FS) += toy.o' >tree/fs/Makefile
echo 'int toy(void) { return 1; }' >tree/fs/toy.c
sed -i 's/hlt/cli/' tree/step.h
echo 'int data = 1;' >>tree/init/main.c

expect 1 try --fail-on more -o ../try.json -- syscall/getpid
has out '0 more, 0 fewer, 1 same'
has out 'it is not known whether anything ran this change'
has err 'it is not known whether anything ran the change'
holds try.json '[.sides[1].patch.changes[] | [.file, .kind, .function, .lines, .removed_lines, .needs, .symbols]] == [
	["fs/toy.c", "not-built", null, [1], [], "CONFIG_TOY_FS=y", []],
	["init/main.c", "no-code", null, [11], [], null, []],
	["step.h", "code", "step", [5], [5], null, ["start_kernel"]]] and .reach == null'
holds try.json ".sides[0].side.commit == \"$(git -C tree rev-parse HEAD)\" and .sides[1].side.commit == null"
! grep -F "$WORK" try.json || fail "the result has a directory of the user's"
if have jsonschema; then
	strict_schema >strict.json
	expect 0 jsonschema -i try.json strict.json
fi
