# shellcheck shell=bash
# scripts/bisect with real boots, over commits that change the boot arguments.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_real_qemu

export SYSCOST=$SYSCOST_BUILD/syscost KERNEL
commit_arguments before=pti=off culprit=pti=on after='pti=on loglevel=4'

# shellcheck disable=SC2016 # for the build's shell
expect 0 env -C tree "$SYSCOST_SOURCE/scripts/bisect" before after --build 'cp "$KERNEL" bzImage' \
	--image bzImage --append-file cmdline --results ../steps -- \
	--accel tcg --vcpus 1 --quick syscall/getpid
has out "The first slow commit is $(git -C tree rev-parse --short culprit) culprit"
holds steps/02-*.json '[.sides[].host.mitigations.kpti] == ["off", "on"]'

# shellcheck disable=SC2016
expect 0 env -C tree "$SYSCOST_SOURCE/scripts/bisect" before after --count --build 'cp "$KERNEL" bzImage' \
	--image bzImage --append-file cmdline --results ../counts -- --seed 1 syscall/getpid entry/clock-vdso
has err 'these rows decide: syscall/getpid'
has out "The first costly commit is $(git -C tree rev-parse --short culprit) culprit"
holds counts/02-*.json '[.comparisons[].name] == ["syscall/getpid"] and .sides[0].seed == 1'
