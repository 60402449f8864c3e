/*
 * Copies can meet only at a futex without FUTEX_PRIVATE_FLAG. Finding one takes a reference to its
 * page, so a task's own word needs a page to itself.
 */
#include "scale.h"

#include <linux/futex.h>

static void *common_word;
PER_TASK void *word;

static int share(struct bench_ctx *ctx)
{
	return is_shared(ctx) ? fixture_shared_memory(ctx, PAGE_BYTES, &common_word) : 0;
}

static int setup(struct bench_ctx *ctx)
{
	word = common_word;
	return is_shared(ctx) ? 0 : fixture_shared_memory(ctx, PAGE_BYTES, &word);
}

/*
 * A wake that finds no waiter skips the hash bucket's lock, and a wait would depend on another
 * task. A requeue always takes the lock.
 */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys6(SYS_futex, word, FUTEX_CMP_REQUEUE, 1, 1, word, 0), 0);
	return 0;
}

SCALE_PAIR(futex, "futex", "Requeue, with no waiter, from", "a task's own futex",
	   "a futex that all tasks share", .calls = "futex", .share = share, .setup = setup,
	   .run = run);
