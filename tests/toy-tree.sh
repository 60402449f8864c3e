# shellcheck shell=bash
# In place of hosts.sh, for the tests of a git tree. Its build compiles a toy vmlinux, takes
# $KERNEL for its image, and adds the lines of init/main.c to the file built.
# shellcheck source=hosts.sh
. "$(dirname "${BASH_SOURCE[0]}")/hosts.sh"
need git cc readelf addr2line mke2fs
export XDG_CACHE_HOME=$WORK/cache WORK KERNEL
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org

commit() {
	git -C tree add -A
	git -C tree commit -q -m "$1"
	git -C tree tag "$1"
}

try() {
	env -C tree syscost try --build "${BUILD:-sh build.sh}" --image bzImage "$@"
}

cp -r "$SYSCOST_SOURCE/tests/toy" tree
git init -q -b trunk tree
printf '%s\n' .config bzImage vmlinux modules.builtin '*.o' >tree/.gitignore
cat >tree/build.sh <<-'END'
	set -e
	wc -l <init/main.c >>"$WORK/built"
	cc -O2 -g -fno-pie -mcmodel=kernel -nostdlib -static -no-pie -o vmlinux init/*.c \
		-Wl,--build-id,-e,start_kernel,-Ttext-segment=0xffffffff81000000
	echo kernel/toy.ko >modules.builtin
	cp "$KERNEL" bzImage
END
commit base
