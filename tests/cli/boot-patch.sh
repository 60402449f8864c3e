# shellcheck shell=bash
# Between two builds, the function that changed is named, and so is the data that it shares.
# The builds are of a small module.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel 6.1
need make cc
headers=${KERNEL%/*}/build
[[ -d $headers ]] || skip "scripts/test-kernel has not fetched the headers"
export XDG_CACHE_HOME=$WORK/cache

# build DIRECTORY COMPILER-FLAGS
build() {
	mkdir "$1"
	cp "$SYSCOST_SOURCE/tests/module/meter.c" "$1"
	echo 'obj-m = meter.o' >"$1/Kbuild"
	expect 0 env -u MAKEFLAGS make -C "$headers" M="$WORK/$1" KCFLAGS="$2" modules
}

build old ''
build new -DPATCHED
expect 1 syscost count --kernel "$KERNEL" --append "$BRIEF" --modules old/meter.ko --modules new/meter.ko \
	--label old --label new --bench "$SYSCOST_SOURCE/tests/module/reader.c" meter syscall/getpid --copies 2 \
	--fail-on more -o patch.json
has out '1 more, 0 fewer, 1 same, 0 inconclusive (new against old)'
has out 'meter_account: +3, +1 locked'
has out '--modules old/meter.ko --modules new/meter.ko'
has out tests/module/reader.c
has err 'meter/read x2 (+3 instructions, +1 locked)'
holds patch.json '.comparisons[] | select(.name == "meter/read") | .functions == [{name: "meter_account", change: 3}]'
has out 'patched_reads: newly shared between CPUs written by meter_account'
holds patch.json '[.comparisons[].shared_lines | [.verdict, .new]] | sort == [["more", ["patched_reads"]], ["same", []]]'
