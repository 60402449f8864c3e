# shellcheck shell=bash
# A kernel whose count would be wrong is refused.
# shellcheck source=../guests.sh
. "$(dirname "$0")/../guests.sh"
use_unpacked_kernel

# With one CPU it starts one guest at a time, and the first is enough.
cpu=$(first_cpu)

# uncountable MESSAGE BOOT-ARGUMENTS OPTION...
uncountable() {
	expect 1 taskset -c "$cpu" syscost count --kernel "$KERNEL" --append "$BRIEF $2" "${@:3}" syscall/getpid
	has err "$1"
	[[ ! -s out ]] || fail "it printed a count"
}

uncountable 'its timer interrupts would be counted' nolapic
uncountable 'its deferred work would be lost' 'rcu_nocbs=0 rcutree.enable_rcu_lazy=1'
uncountable 'with --symbols' initcall_blacklist=kallsyms_init
uncountable 'a guest with one CPU' '' --qemu-args '-smp 2,cores=2'

at=0
for name in asm_sysvec_apic_timer_interrupt __switch_to call_rcu rcu_do_batch __queue_work process_one_work \
	__x86_indirect_thunk_rax its_return_thunk; do
	printf 'ffffffff81%06x T %s\n' $((at++)) $name
done >wrong.map
for (( ; at < 0x2000000; at += 0x8000)); do printf 'ffffffff%08x T f\n' $((0x81000000 + at)); done >>wrong.map
uncountable '--symbols is not of this kernel' '' --symbols wrong.map
