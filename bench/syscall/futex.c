/* Futexes and barriers. A wait can succeed only if somebody wakes it, so those have a partner. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Newer than the headers that may be at hand. */
#define WORD_32 2
#define ANY_BITS 0xffffffffU
#define BARRIER_PRIVATE 8
#define BARRIER_REGISTER_PRIVATE 16

struct waiter {
	uint64_t value;
	void *word;
	uint32_t flags, reserved;
};

enum {
	PARENT,
	CHILD
};

PER_TASK uint32_t idle_words[2];
/* There and back. The kernel locks their buckets in an order that depends on a random hash. */
PER_TASK struct waiter from_and_to[3];
static atomic_uint *whose_turn;

static int name_words(struct bench_ctx *ctx)
{
	(void)ctx;
	for (int i = 0; i < 3; i++) {
		from_and_to[i].word = &idle_words[i % 2];
		from_and_to[i].flags = WORD_32 | FUTEX_PRIVATE_FLAG;
	}
	return 0;
}

static int give_turn(struct bench_ctx *ctx, unsigned int to)
{
	*whose_turn = to;
	CHECK(sys4(SYS_futex, whose_turn, FUTEX_WAKE, 1, NULL));
	return 0;
}

static long wait_while(struct bench_ctx *ctx, unsigned int value)
{
	const struct waiter waiter = { .value = value, .word = whose_turn, .flags = WORD_32 };

	if (ctx->variant == SYS_futex_waitv)
		return sys5(SYS_futex_waitv, &waiter, 1, 0, NULL, 0);
	return sys6(SYS_futex_wait, whose_turn, value, ANY_BITS, WORD_32, NULL, 0);
}

/* EAGAIN means that the turn came between the look and the call. */
static int await_turn(struct bench_ctx *ctx, unsigned int mine)
{
	while (*whose_turn != mine) {
		const long ret = wait_while(ctx, !mine);

		if (ret < 0 && ret != -EAGAIN)
			return bench_error(ctx, "waiting on a futex", ret);
	}
	return 0;
}

static int start_partner(struct bench_ctx *ctx)
{
	whose_turn = (atomic_uint *)CHECK(sys6(SYS_mmap, NULL, PAGE_BYTES, PROT_READ | PROT_WRITE,
					       MAP_SHARED | MAP_ANONYMOUS, -1, 0));

	/* Otherwise a kernel without the call could go unnoticed whenever the child is quicker. */
	const long ret = wait_while(ctx, CHILD);

	if (ret != -EAGAIN)
		return bench_error(
			ctx, ctx->variant == SYS_futex_waitv ? "futex_waitv" : "futex_wait", ret);
	if (TRY(bench_fork(ctx)))
		return 0;
	while (!await_turn(ctx, CHILD) && !give_turn(ctx, PARENT))
		;
	return (int)sys1(SYS_exit_group, 1);
}

static int register_barrier(struct bench_ctx *ctx)
{
	return (int)NEED(sys2(SYS_membarrier, BARRIER_REGISTER_PRIVATE, 0),
			 "membarrier of Linux 4.14");
}

SYSCALL(futex, "Wake a private futex that has no waiter",
	EXPECT(sys3(SYS_futex, idle_words, FUTEX_WAKE_PRIVATE, 1), 0));
SYSCALL(futex_wake, "Wake a private futex that has no waiter",
	EXPECT(sys4(SYS_futex_wake, idle_words, ANY_BITS, 1, WORD_32 | FUTEX_PRIVATE_FLAG), 0));
SYSCALL(futex_requeue, "Requeue from a private futex that has no waiter",
	EXPECT(sys4(SYS_futex_requeue, from_and_to + IN_TURN(0, 1), 0, 1, 1), 0),
	.setup = name_words);
PROCESS_SYSCALL_WITH(futex_wait, "futex_wait? futex?",
		     "Wake a child on this CPU and be woken by it", TRY(give_turn(ctx, CHILD));
		     TRY(await_turn(ctx, PARENT)), .setup = start_partner,
		     .variant = SYS_futex_wait);
PROCESS_SYSCALL_WITH(futex_waitv, "futex_waitv? futex?",
		     "Wake a child on this CPU and be woken by it", TRY(give_turn(ctx, CHILD));
		     TRY(await_turn(ctx, PARENT)), .setup = start_partner,
		     .variant = SYS_futex_waitv);
PROCESS_SYSCALL(membarrier, "Issue an expedited barrier with no other thread (a shortcut)",
		CHECK(sys2(SYS_membarrier, BARRIER_PRIVATE, 0)), .setup = register_barrier);
