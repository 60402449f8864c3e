# shellcheck shell=bash
# scripts/bisect with real boots, over commits that change the boot arguments. It goes by counts,
# which take the fewest boots; bisect.sh and bisect-count.sh search longer histories, on a mock.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel 6.1

export SYSCOST=$SYSCOST_BUILD/syscost KERNEL
commit_arguments before="$BRIEF pti=off" culprit="$BRIEF pti=on"

# shellcheck disable=SC2016 # for the build's shell
expect 0 env -C tree "$SYSCOST_SOURCE/scripts/bisect" before culprit --count --build 'cp "$KERNEL" bzImage' \
	--image bzImage --append-file cmdline --results ../counts -- --seed 1 syscall/getpid
has err 'these rows decide: syscall/getpid'
has out "The first costly commit is $(git -C tree rev-parse --short culprit) culprit"
holds counts/02-*.json '[.comparisons[].name] == ["syscall/getpid"] and .sides[0].seed == 1'
