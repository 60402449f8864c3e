# shellcheck shell=bash
# Guests with two CPUs, of the newest kernel under the newest QEMU.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel
use_newest_qemu
need cc objcopy
export XDG_CACHE_HOME=$WORK/cache

refused 'a count takes --copies 1 or 2' syscost count --kernel "$KERNEL" --copies 4
expect 0 syscost count --kernel "$KERNEL" --append "$BRIEF mitigations=off" --quick --copies 2 --threads 2 -o shared.json \
	--bench "$SYSCOST_SOURCE/tests/data/own/faulting.c" syscall/getpid scale/{dup,pipe-private,pipe-shared,mprotect} \
	syscall/socket will-it-scale
fits out
of='def of($name; $threads): .results[] | select(.name == $name and .threads == $threads).count;
	def writers: [.shared.at[].writers[]];'
# Neither the turns nor the ticks are seen.
holds shared.json "$of"'all(of("syscall/getpid", "scale/pipe-private"; 1, 2), of("scale/dup"; 1); .shared.lines == 0)'
holds shared.json "$of"'of("syscall/getpid"; 1).exact'
holds shared.json "$of"'of("scale/pipe-shared"; 1) | .shared.own_objects == false and any(writers[]; test("pipe_write"))'
holds shared.json "$of"'of("scale/dup"; 2) | any(writers[]; test("alloc_fd"))'
holds shared.json "$of"'of("will-it-scale/faulting"; 1) | any(writers[]; test("dput|legitimize"))'
holds shared.json "$of"'all(.results[].count | writers[]; test("_raw_spin|mutex_lock|lockref|apic") | not)'
# What one thread makes the other CPU do is counted, and so is deferred work.
holds shared.json "$of"'of("scale/mprotect"; 2).functions.asm_sysvec_call_function_single > 0 and of("syscall/socket"; 1).deferred > 0'
described shared.json
