/*
 * poll() joins wait queues only if it may sleep, and only until it finds a descriptor ready. So
 * there is no timeout, and the last descriptor alone is ready.
 */
#include "scale.h"

#include <poll.h>

#define COUNT 8

struct set {
	struct pollfd fds[COUNT];
};

static struct set common;
PER_TASK struct set set;

static int make_set(struct bench_ctx *ctx, struct pollfd *fds)
{
	for (int i = 0; i < COUNT; i++) {
		fds[i].fd = (int)CHECK(sys2(SYS_eventfd2, i == COUNT - 1, 0));
		fds[i].events = POLLIN;
	}
	return 0;
}

static int share(struct bench_ctx *ctx)
{
	return is_shared(ctx) ? make_set(ctx, common.fds) : 0;
}

static int setup(struct bench_ctx *ctx)
{
	set = common;
	return is_shared(ctx) ? 0 : make_set(ctx, set.fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_poll, set.fds, COUNT, -1), 1);
	return 0;
}

SCALE_PAIR(poll, "poll", "Find the one that is ready among", "a task's own 8 eventfds",
	   "8 eventfds that all tasks share", .calls = "poll", .share = share, .setup = setup,
	   .run = run);
