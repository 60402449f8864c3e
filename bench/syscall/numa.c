/* Memory policies. One node is enough for these. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/mempolicy.h>

#define MAX_NODES 1024

PER_TASK char *page;
PER_TASK unsigned long nodes[MAX_NODES / 64];
PER_TASK int policy, node;

static int setup(struct bench_ctx *ctx)
{
	CHECK(sys5(SYS_get_mempolicy, NULL, nodes, MAX_NODES, NULL, MPOL_F_MEMS_ALLOWED));
	return fixture_buffer(ctx, PAGE_BYTES, &page);
}

#define POLICY IN_TURN(MPOL_BIND, MPOL_INTERLEAVE)

SYSCALL(get_mempolicy, "Get the memory policy",
	CHECK(sys5(SYS_get_mempolicy, &policy, nodes, MAX_NODES, NULL, 0)));
SYSCALL(set_mempolicy, "Change the memory policy",
	CHECK(sys3(SYS_set_mempolicy, POLICY, nodes, MAX_NODES)), .setup = setup,
	.flags = BENCH_DEFERRED, EXTRA);
SYSCALL(mbind, "Change the policy of a page, without moving it",
	CHECK(sys6(SYS_mbind, page, PAGE_BYTES, POLICY, nodes, MAX_NODES, 0)), .setup = setup,
	.flags = BENCH_DEFERRED, EXTRA);
SYSCALL(move_pages, "Ask which node a page is on",
	CHECK(sys6(SYS_move_pages, 0, 1, &page, NULL, &node, 0));
	CHECK(node), .setup = setup);
