/*
 * Just enough io_uring to time its raw calls. The layouts are spelled out here because headers
 * older than Linux 5.1 lack them.
 */
#pragma once

#include <syscost/bench.h>

#define URING_ENTER_GETEVENTS 1

struct uring_completion {
	uint64_t user_data;
	int32_t result;
	uint32_t flags;
};

struct uring_params {
	uint32_t sq_entries, cq_entries, unused[8];
	struct {
		uint32_t head, tail, mask, entries, flags, dropped, array, unused[3];
	} sq_offset;
	struct {
		uint32_t head, tail, mask, entries, overflow, completions, unused[4];
	} cq_offset;
};

struct uring {
	long fd;
	uint32_t *sq_tail, *cq_head, *cq_tail;
	uint32_t cq_mask;
	const struct uring_completion *completions;
};

/* For TRY: tells why io_uring_setup gave this error. */
int uring_refused(struct bench_ctx *ctx, long ret);
/* For TRY: a ring whose every submission slot holds a no-op. */
int uring_open(struct bench_ctx *ctx, struct uring *ring, uint32_t entries);

/* For TRY: submits no-ops with one call, and checks and consumes their completions. */
static inline int uring_nops(struct bench_ctx *ctx, const struct uring *ring, uint32_t count)
{
	const uint32_t head = *ring->cq_head;

	__atomic_store_n(ring->sq_tail, *ring->sq_tail + count, __ATOMIC_RELEASE);
	EXPECT(sys4(SYS_io_uring_enter, ring->fd, count, count, URING_ENTER_GETEVENTS), count);
	if (__atomic_load_n(ring->cq_tail, __ATOMIC_ACQUIRE) != head + count)
		return bench_fail(ctx, "io_uring did not complete every no-op");
	for (uint32_t i = 0; i < count; i++)
		if (ring->completions[(head + i) & ring->cq_mask].result)
			return bench_fail(ctx, "an io_uring no-op failed");
	__atomic_store_n(ring->cq_head, head + count, __ATOMIC_RELEASE);
	return 0;
}
