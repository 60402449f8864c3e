# shellcheck shell=bash
# scripts/bisect, with a mock QEMU.
# shellcheck disable=SC2016 # for the build's shell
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

fingerprint() {
	find tree -type f -printf '%p %T@ ' -exec cksum {} \; | sort
}

restored() {
	fingerprint | diff before - || fail "the tree has changed"
}

echo CONFIG_MINE=y >tree/.config
fingerprint >before
expect 0 bisect c1 c9 --results "$WORK/the results"
has out "The first slow commit is $(git -C tree rev-parse --short c7) c7"
has err "bad from a slowdown of 34.6%"
has err "a kernel did not boot"
has out '1 slower, 0 faster'
holds 'the results'/*-"$(git -C tree rev-parse --short c6)".json '.comparisons[0].verdict == "same"'
restored

expect 0 bisect c6 c7 --results ../adjacent
has out "The first slow commit is $(git -C tree rev-parse --short c7) c7"
expect 1 bisect c1 c3 --results ../same
has err "BAD is not slower"
expect 1 bisect c4 c9 --results ../unbuilt
has err "GOOD does not build"
has "unbuilt/$(git -C tree rev-parse --short c4).build.log" broken
expect 1 bisect c1 c5 --results ../unbooted
has err "cannot tell"
restored

# Commits that do not build are skipped, and here they hide the culprit.
expect 1 bisect c6 c9 --results ../hidden \
	--build 'cp ../bzImage . && git log -1 --format=%s | grep -q "c[69]"'
has err "failed: it exited with status 1"
has err "did not single out"
restored

# The image of the commit before does not stand in for one whose build fails with status 0.
expect 1 bisect c6 c9 --results ../piped \
	--build '{ git log -1 --format=%s | grep -q "c[69]" && cp ../bzImage .; } | tee log'
has err "left no bzImage"
has err "did not single out"

# Each build starts from the user's configuration, whatever the last has done to it or to the source.
expect 0 bisect c6 c9 --results ../edited \
	--build 'test "$(cat .config)" = CONFIG_MINE=y && echo more >>.config && echo quiet >>cmdline && cp ../bzImage .'
restored

expect 2 bisect c1 c9 --results ../outside --image "$WORK/bzImage"
has err 'built in a copy of the tree'
expect 2 bisect c1 c9 --results ../same
has err "is not empty"
expect 2 bisect c1 c9 --results ../nothing --image absent
expect 2 bisect c9 c1
expect 2 bisect c1 nowhere
expect 2 bisect c1
echo changed >tree/cmdline
expect 2 bisect c1 c9
has tree/cmdline changed
