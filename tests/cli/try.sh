# shellcheck shell=bash
# What try builds, and what it leaves alone. The mock of QEMU cannot count, so each try ends there.
# shellcheck disable=SC2016 # for the build's shell
# shellcheck source=../toy-tree.sh
. "$(dirname "$0")/../toy-tree.sh"
use_mock_qemu
export MOCK_PLUGINS=1
KERNEL=$WORK/bzImage

# builds 'LINES...' ARGUMENT...: the kernels that were built had so many lines.
builds() {
	: >built
	expect 1 try "${@:2}"
	has err 'kernels and counts are kept in'
	[[ $(xargs <built) == "$1" ]] || fail "it built '$(xargs <built)', not '$1'"
}

fingerprint() {
	find tree -type f -printf '%p %T@ ' -exec cksum {} \; | sort
}

refused 'HEAD has no parent' try
refused "'nowhere' is no commit; benchmarks go after --" try nowhere
touch a.patch
refused "'../a.patch' is a file; apply a patch" try ../a.patch
refused '--each needs a range' try --each
refused '--pairs is for --time' try --pairs 5
refused "run it in a kernel's git tree" env GIT_CEILING_DIRECTORIES="${WORK%/*}" syscost try
for name in one two three; do
	echo "/* $name */" >>tree/init/main.c
	commit $name
done
refused 'has no Kconfig' env -C tree syscost try
refused 'no-such-row' try -- no-such-row
MOCK_PLUGINS=none refused 'this one has not loaded' try
refused 'takes at least 8 pairs' try --time --accel tcg --pairs 7
refused 'has no commit that' try three..one
[[ ! -e built ]] || fail "it built before it refused"

builds '12 13'
# With it, --host knows which drivers are built in.
[[ $(cat cache/syscost/kernel-*/modules.builtin | xargs) == 'kernel/toy.ko kernel/toy.ko' ]] ||
	fail "modules.builtin is not beside each image"
builds '10' base..three
builds '11' --each base..three
git -C tree checkout -q -b fork one
echo 'int other;' >tree/init/other.c
commit forked
builds '11' trunk..fork
has err 'the baseline is their merge base'
git -C tree checkout -q trunk

# Staged, unstaged and new files count, and none of them is touched.
echo '/* staged */' >>tree/init/main.c
git -C tree add init/main.c
echo '/* unstaged */' >>tree/init/main.c
echo mine >tree/init/main.o
fingerprint >before
builds 15
builds ''
fingerprint | diff before - || fail "the tree has changed"
echo 'int broken = ;' >tree/init/new.c
expect 1 try
has err 'init/new.c:1:14: error:'
has err 'the build of your changes failed'
rm tree/init/new.c

# Another configuration or compiler has other kernels.
printf '%s\n' CONFIG_MINE=y CONFIG_SLOB=y >tree/.config
builds '13 15'
[[ $(grep -lx CONFIG_MINE=y cache/syscost/kernel-*/.config | xargs grep -h 'CONFIG_SLOB\b' | sort -u) == '# CONFIG_SLOB is not set' ]] ||
	fail "a setting that guest.config overrides is still there"
KCFLAGS=-O3 builds '13 15'

# A build that fails with status 0 does not leave the last one's image in its place.
echo 'int broken = ;' >tree/init/new.c
BUILD='sh build.sh 2>&1 | cat' expect 1 try
has err 'it ended with status 0, but left no bzImage'
rm tree/init/new.c

# A kill ends the build, and nothing of it is kept. Another try waits for it.
touch slow
slow='if [ -e "$WORK/slow" ]; then cp "$KERNEL" bzImage; sleep 100 & echo $! >"$WORK/sleeper"; wait; fi; sh build.sh'
fingerprint >before
env -C tree syscost try --build "$slow" --image bzImage 2>first &
first=$!
eventually test -s sleeper
rm slow
: >built
BUILD=$slow try -- syscall/getpid 2>second &
second=$!
eventually grep -q 'waiting for another syscost' second
kill -KILL $first
eventually all_dead "$(<sleeper)"
wait $second || true
[[ $(xargs <built) == '13 15' ]] || fail "after the kill, it built '$(xargs <built)'"
fingerprint | diff before - || fail "the tree has changed"
[[ $(find cache -maxdepth 2 -type d -name 'tree-*' | wc -l) == 3 ]] || fail "it keeps more than three trees"

# Beyond 2 GiB the oldest kernels go, but none that was used within the hour.
for hours in 0 2 3; do
	mkdir cache/syscost/kernel-old$hours
	truncate -s 900M cache/syscost/kernel-old$hours/vmlinux
	touch -d "$hours hours ago" cache/syscost/kernel-old$hours
done
expect 1 try
[[ $(cd cache/syscost && echo kernel-old*) == 'kernel-old0 kernel-old2' ]] || fail "it has not pruned the oldest alone"
truncate -s 3G cache/syscost/kernel-old0/vmlinux
touch cache/syscost/kernel-old0
expect 1 try
[[ $(cd cache/syscost && echo kernel-old*) == kernel-old0 ]] || fail "it has pruned a kernel that may be in use"
