/* What a thread library registers with the kernel for each thread. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/futex.h>

#define RSEQ_BYTES 32
#define RSEQ_UNREGISTER 1
#define RSEQ_SIGNATURE 0x53053053 /* also glibc's */

static struct robust_list_head locks = { .list.next = &locks.list };
PER_TASK void *head;
PER_TASK size_t head_bytes;
PER_TASK int thread_id;
PER_TASK _Alignas(RSEQ_BYTES) char area[RSEQ_BYTES];

/* From glibc 2.35, which registers an area of its own. */
extern const ptrdiff_t __rseq_offset __attribute__((weak));
extern const unsigned int __rseq_size __attribute__((weak));

/* A thread can have only one area. */
static int drop_libc_area(struct bench_ctx *ctx)
{
	char *thread;

	if (&__rseq_size && __rseq_size) {
		__asm__("mov %%fs:0, %0" : "=r"(thread));
		NEED(sys4(SYS_rseq, thread + __rseq_offset,
			  __rseq_size > RSEQ_BYTES ? __rseq_size : RSEQ_BYTES, RSEQ_UNREGISTER,
			  RSEQ_SIGNATURE),
		     "to unregister the C library's rseq area");
	}
	NEED(sys4(SYS_rseq, area, sizeof(area), 0, RSEQ_SIGNATURE), "a thread with no rseq area");
	return 0;
}

SYSCALL(set_tid_address, "Set the word to clear when the thread exits",
	CHECK(sys1(SYS_set_tid_address, &thread_id)));
SYSCALL(set_robust_list, "Register a list of robust futexes",
	CHECK(sys2(SYS_set_robust_list, &locks, sizeof(locks))));
SYSCALL(get_robust_list, "Get the caller's list of robust futexes",
	CHECK(sys3(SYS_get_robust_list, 0, &head, &head_bytes)));
SYSCALL_WITH(rseq, "rseq*2", "Unregister a restartable sequence area and register it again",
	     CHECK(sys4(SYS_rseq, area, sizeof(area), RSEQ_UNREGISTER, RSEQ_SIGNATURE));
	     CHECK(sys4(SYS_rseq, area, sizeof(area), 0, RSEQ_SIGNATURE)), .setup = drop_libc_area);
