# shellcheck shell=bash
# scripts/bisect, with a mock QEMU.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_mock_qemu

export SYSCOST=$WORK/bin/syscost
commit_arguments c1=pti=off c2=pti=off c3=pti=off c4=broken c5=mock.panic c6=pti=off c7=pti=on \
	c8=pti=on c9=pti=on

# bisect GOOD BAD [OPTION...]
bisect() {
	(cd tree && "$SYSCOST_SOURCE/scripts/bisect" --image=bzImage --append-file cmdline \
		--build '! grep broken cmdline && cp ../bzImage .' "$@" -- \
		--quick --accel tcg syscall/getpid)
}

restored() {
	[[ $(git -C tree symbolic-ref --short HEAD) == trunk ]] || fail "the branch was not restored"
	! git -C tree bisect log &>/dev/null || fail "the bisection was left open"
}

expect 0 bisect c1 c9 --results "$WORK/the results"
has out "The first slow commit is $(git -C tree rev-parse --short c7) c7"
has err "bad from a slowdown of 34.6%"
has err "a kernel did not boot"
has 'the results/git-bisect.log' "first bad commit"
holds 'the results'/*-"$(git -C tree rev-parse --short c7)".json '.comparisons[0].verdict == "slower"'
holds 'the results'/*-"$(git -C tree rev-parse --short c6)".json '.comparisons[0].verdict == "same"'
restored

expect 0 bisect c6 c7 --results ../adjacent
has out "The first slow commit is $(git -C tree rev-parse --short c7) c7"
expect 1 bisect c1 c3 --results ../same
has err "BAD is not slower"
expect 1 bisect c4 c9 --results ../unbuilt
has err "GOOD does not build"
expect 1 bisect c1 c5 --results ../unbooted
has err "cannot tell"
restored

# Commits that do not build are skipped, and here they hide the culprit.
expect 1 bisect c6 c9 --results ../hidden \
	--build 'cp ../bzImage . && git describe --tags | grep -q "c[69]"'
has err "it does not build"
has err "did not single out"
restored

expect 2 bisect c1 c9 --results ../same
has err "is not empty"
expect 2 bisect c1 c9 --results ../nothing --image absent
expect 2 bisect c9 c1
expect 2 bisect c1 nowhere
expect 2 bisect c1
echo changed >tree/cmdline
expect 2 bisect c1 c9
has tree/cmdline changed
restored
