# shellcheck shell=bash
# The user's own rows, modules and set-up program in a real guest.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel
need cc objcopy
export XDG_CACHE_HOME=$WORK/cache
module=$(echo "${KERNEL%/*}"/vmxnet3.ko*)
[[ -f $module ]] || skip "scripts/test-kernel has not fetched a module"

run=(syscost run --accel tcg --quick --rounds 1 --kernel "$KERNEL" --format json)
syscost starter >mine.c
printf '#!/bin/sh\ngrep ^vmxnet3 /proc/modules | tee /tmp/loaded\n' >prepare
chmod +x prepare

expect 0 "${run[@]}" --vcpus 2 --copies 1 --threads 2 --modules "$module" --setup ./prepare --bench mine.c \
	--with cgroup --command 'grep -q vmxnet3 /tmp/loaded' example syscall/getpid
holds out '[.results[] | select(.status == "measured") | [.name, .threads]]
	== [["example/record-lock", 1], ["syscall/getpid", 1], ["syscall/getpid", 2], ["command/1", 1]]'
holds out '.side | (.modules | startswith("vmxnet3.ko")) and .setup == "./prepare"'

refused 'CONFIG_MEMCG' "${run[@]}" --vcpus 1 --with cgroup --append cgroup_disable=memory syscall/getpid
refused 'setup failed in the guest: it exited with status 3: oops' "${run[@]}" --vcpus 1 \
	--setup 'sh -c "echo oops; exit 3"' syscall/getpid
cp mine.c bad.ko
refused 'cannot load bad.ko: it was not built for this kernel' "${run[@]}" --vcpus 1 --modules bad.ko syscall/getpid
refused "'mine.c' is no .ko file" "${run[@]}" --modules mine.c
