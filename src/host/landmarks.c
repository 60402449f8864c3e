#include "host/landmarks.h"

#include "util/words.h"

#include <fnmatch.h>
#include <string.h>

#define MOST_NAMES 9

/* After the current name come those since Linux 3.10, and those that it gets inlined into. */
static const struct landmark {
	enum role role;
	const char *purpose;
	const char *patterns[MOST_NAMES + 1];
} landmarks[] = {
	{ ROLE_TIMER,
	  "timer interrupts",
	  { "asm_sysvec_apic_timer_interrupt", "apic_timer_interrupt" } },
	{ ROLE_SWITCH, "context switches", { "__switch_to" } },
	{ ROLE_CALLS_RCU,
	  "the queueing of RCU callbacks",
	  { "call_rcu", "__call_rcu", "__call_rcu_common", "call_rcu_sched", "kvfree_call_rcu" } },
	{ ROLE_RUNS_RCU,
	  "RCU callbacks",
	  { "rcu_do_batch", "rcu_core", "rcu_core_si", "rcu_process_callbacks" } },
	{ ROLE_QUEUES_WORK, "the queueing of work", { "__queue_work", "__queue_delayed_work" } },
	{ ROLE_RUNS_WORK,
	  "work items",
	  { "process_one_work", "process_scheduled_works", "worker_thread" } },
	{ ROLE_THUNK, "retpolines", { "__x86_indirect_*thunk_*" } },
	{ ROLE_RETURN_THUNK, "return thunks", { "*_return_thunk" } },
	{ ROLE_ITS,
	  "the thunks of the ITS mitigation",
	  { "its_return_thunk", "__x86_indirect_its_thunk*" } },
	{ ROLE_SWAPS_SHEAF, NULL, { "__pcs_replace_*_main" } },
	{ ROLE_FINDS_BLOCKS, NULL, { "ext4_mb_new_blocks" } },
	{ ROLE_UNMASKS,
	  NULL,
	  { "_raw_*_unlock_irq*", "finish_task_switch", "do_syscall_64", "do_int80_*",
	    "syscall_enter_from_user_mode*", "do_user_addr_fault", "__do_softirq",
	    "handle_softirqs", "exit_to_user_mode_loop" } },
	{ ROLE_BOUND,
	  NULL,
	  { "_text", "_stext", "_sinittext", "__*_start", "__*_end", "__*_array", "__*_begin" } },
	{ ROLE_END, NULL, { "_etext", "_einittext" } },
	{ ROLE_INTERRUPT,
	  NULL,
	  { "asm_sysvec_*", "apic_timer_interrupt", "reschedule_interrupt" } },
	{ ROLE_STUBS, NULL, { "irq_entries_start", "spurious_entries_start" } },
	{ ROLE_EXCEPTION, NULL, { "asm_exc_*", "page_fault", "async_page_fault" } },
	{ ROLE_HELPER,
	  NULL,
	  { "_raw_*lock*", "do_raw_*lock*", "*queued_*lock*", "rt_spin_*lock*", "osq_*",
	    "lock_acquire", "lock_release" } },
	{ ROLE_HELPER,
	  NULL,
	  { "mutex_*lock*", "__mutex_*lock*", "down_read*", "down_write*", "up_read", "up_write",
	    "rwsem_*", "downgrade_write" } },
	{ ROLE_HELPER,
	  NULL,
	  { "lockref_*", "refcount_*", "_atomic_dec_and_*", "percpu_counter_*",
	    "__percpu_counter_*", "__list_*_valid*" } },
	{ ROLE_HELPER,
	  NULL,
	  { "memcpy*", "memmove", "memset*", "__mem[cms][poe][yvt]*", "_copy_*",
	    "rep_*_alternative", "copy_user_*", "rb_*", "__rb_*" } },
};

/* A kernel has 100,000 names, and fnmatch() is slow to refuse them. Its plain text comes first. */
static bool matches(const char *pattern, const char *name)
{
	size_t same = 0;

	while (pattern[same] && pattern[same] == name[same])
		same++;
	if (pattern[same] && pattern[same] != '*' && pattern[same] != '?' && pattern[same] != '[')
		return false;
	if (*pattern == '*' &&
	    !memmem(name, strlen(name), pattern + 1, strcspn(pattern + 1, "*?[")))
		return false;
	return !fnmatch(pattern, name, 0);
}

unsigned int function_roles(const char *name, unsigned int wanted)
{
	unsigned int roles = text_is(name, ITS_THUNK) ? wanted & ROLE_ITS : 0;

	for (const struct landmark *at = landmarks; at < landmarks + ARRAY_SIZE(landmarks); at++) {
		if (!(at->role & wanted))
			continue;
		for (const char *const *pattern = at->patterns; *pattern; pattern++)
			if (matches(*pattern, name))
				roles |= at->role;
	}
	return roles;
}

static const struct landmark *landmark_of(enum role role)
{
	const struct landmark *at = landmarks;

	while (at->role != role)
		at++;
	return at;
}

const char *role_function(enum role role)
{
	return landmark_of(role)->patterns[0];
}

const char *role_purpose(enum role role)
{
	return landmark_of(role)->purpose;
}
