# shellcheck shell=bash
# Instructions of the newest kernel under the newest QEMU. Its boot arguments stand in for a patch.
# shellcheck disable=SC2016 # the variables in filters are jq's
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel
use_newest_qemu
need cc objcopy
export XDG_CACHE_HOME=$WORK/cache

# These go through the mappings of their process, the disks, or two objects of one slab.
sensitive=(syscall/{brk,mmap,mlock,sysinfo,sched_setaffinity})

expect 1 syscost count --kernel "$KERNEL" --append "$BRIEF pti=off" --append "$BRIEF pti=on" --fail-on more -o kpti.json \
	syscall/getpid pipe/throughput control/integer syscall/socket process/fork \
	"${sensitive[@]}"
fits out
has out '+2 CR3 writes'
has out "syscost ab --kernel"
has err 'more work'
of='def of($name): .[] | select(.name == $name); def count($side; $name): .sides[$side].results | of($name).count;'
holds kpti.json "$of"'all(count(0, 1; "syscall/getpid", "pipe/throughput", "control/integer"); .exact)'
holds kpti.json 'all(.sides[].results[].count | select(.); .instructions == (.functions | add // 0))'
# Nothing of the harness's, and no timer interrupt, is counted.
holds kpti.json "$of"'[count(0, 1; "control/integer").instructions] == [0, 0]'
holds kpti.json 'all(.sides[].results[].count.functions // {} | keys[]; test("apic_timer") | not)'
holds kpti.json "$of"'count(0; "process/fork").functions | .copy_process > 0 and .do_exit > 0
	and (has("pipe_read") or has("pipe_write") | not)'
holds kpti.json "$of"'count(0; "syscall/socket") | .deferred > 0 and .events.thunks > 0
	and any(.functions | keys[]; startswith("__x86_indirect_thunk_"))'
holds kpti.json 'all(.sides[].results[].count.functions // {} | keys[]; startswith("__pi_") | not)'
holds kpti.json "$of"'count(0; "pipe/throughput").events | .rep_bytes >= 1024 and .rep_bytes < 2048 and .locked > 0'
holds kpti.json "$of"'.comparisons | of("syscall/getpid") as $one | of("pipe/throughput") as $two
	| $one.verdict == "more" and $one.events.cr3_writes == 2 and $two.events.cr3_writes == 4
	and $two.difference == 2 * $one.difference and ($one.functions[0].name | test("entry_SYSCALL_64|sysret"))'
# Each stack leads from an entry of the kernel, through tail calls, retpolines and switches of task.
holds kpti.json 'all(.sides[].results[].count | select(.); .instructions == ([.calls[][3] | numbers, arrays[0]] | add // 0))'
holds kpti.json 'any(.causes[].events; .cr3_writes > 0)'
expect 0 syscost show kpti.json --format folded
while read -r stack; do
	grep -qE "^$stack [0-9]+ [0-9]+$" out || fail "there is no stack like $stack"
done <<-'EOF'
	syscall/getpid;entry_SYSCALL_64_after_hwframe;do_syscall_64;x64_sys_call;[_a-z0-9]*sys_getpid;__task_pid_nr_ns
	pipe/throughput;.*;ksys_write;vfs_write;anon_pipe_write
	process/fork;ret_from_fork_asm;ret_from_fork;schedule_tail
	process/fork;entry_SYSCALL_64_after_hwframe;do_syscall_64;.*;do_exit;do_task_dead;__schedule;__switch_to_asm;__switch_to
	syscall/socket;\[deferred\];[a-z_]+;.*free.*
EOF
! grep -m 3 -E '(return|indirect|its)_thunk[a-z0-9_]*;|__switch_to;.*(ret_from_fork|do_syscall_64)' out || fail "a stack goes on too far"
described kpti.json

# A count does not depend on the rows beside it, of which one here uses files.
syscost starter >mine.c
expect 0 syscost count --kernel "$KERNEL" --append "$BRIEF pti=off" --quick --bench mine.c --command true \
	--bench="$SYSCOST_SOURCE/tests/data/own/"{faulting,sleeping}.c -o own.json "${sensitive[@]}" example will-it-scale \
	sched/pingpong-cross
holds own.json "$of"'.results | of("example/record-lock").count.functions.fcntl_setlk > 0
	and (of("will-it-scale/faulting").count.calls | map(select(.[1] == "asm_exc_page_fault")[2]) == [0.5])'
holds own.json '[.results[] | select(any(.warnings[]?; test("counted early"))).name] == ["will-it-scale/sleeping"]'
holds own.json "$of"'.host.cpu.online == 1 and (.results | of("sched/pingpong-cross").count.functions.__schedule > 0)'
jq '.sides[0]' kpti.json >plain.json
jq -s '[.[].results[] | select(.count)] | group_by(.name) | map(select(length == 2) | map(.count))' \
	plain.json own.json >both.json
holds both.json 'length == 5 and all(.[]; (map(.low) | max) <= (map(.high) | min))'
holds plain.json "$of"'all(.results | of("syscall/brk", "syscall/mlock").count; .program)
	and (.results | of("syscall/getpid").count.program == null)'

# In a cgroup a file is charged for, and alike however many rows have had theirs before.
expect 0 syscost count --kernel "$KERNEL" --append "$BRIEF pti=off" --with cgroup --quick --format json syscall/open{,at,at2}
holds out '[.results[].count.functions | with_entries(select(.key | test("obj_stock|memcg_slab")))]
	| length == 3 and (unique | length == 1 and .[0] != {})'

# A second method: under -icount a nanosecond is an instruction, those of the loop included.
# The tick adds to some batches, and the scheduler's high-resolution timer can add to all of them.
# QEMU may stop the clock of a guest that halts.
expect 0 syscost run --accel tcg --vcpus 1 --rounds 1 --kernel "$KERNEL" --qemu-args '-icount shift=3' \
	--append "$BRIEF pti=off tsc_early_khz=1000000 highres=off idle=poll" --format json syscall/getpid
holds kpti.json "$of$(jq '.results[0].rounds[0] | (.elapsed_ns | min) / .ops[0] / 8' out)"' - count(0; "syscall/getpid").instructions | . > 0 and . < 12'
