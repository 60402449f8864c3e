#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>
#include <syscost/uring.h>

#define SQ_RING_OFFSET 0L
#define CQ_RING_OFFSET 0x8000000L

_Static_assert(sizeof(struct uring_params) == 120, "the kernel's struct io_uring_params");

int uring_refused(struct bench_ctx *ctx, long ret)
{
	if (ret == -ENOMEM)
		return bench_skip(ctx, "io_uring needs more locked memory than 'ulimit -l' allows");
	if (ret == -EACCES)
		return bench_skip(ctx, "a security policy forbids io_uring");
	return bench_error(ctx, "io_uring_setup", ret);
}

static long map(const struct uring *ring, size_t bytes, long offset)
{
	return sys6(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
		    ring->fd, offset);
}

/* The submission entries are never mapped: they start as zeros, and that is a no-op. */
int uring_open(struct bench_ctx *ctx, struct uring *ring, uint32_t entries)
{
	struct uring_params params = { 0 };

	ring->fd = sys2(SYS_io_uring_setup, entries, &params);
	if (ring->fd < 0)
		return uring_refused(ctx, ring->fd);

	const size_t sq_bytes = params.sq_offset.array + params.sq_entries * sizeof(uint32_t);
	const size_t cq_bytes =
		params.cq_offset.completions + params.cq_entries * sizeof(*ring->completions);
	const long sq = CHECK(map(ring, sq_bytes, SQ_RING_OFFSET));
	const long cq = CHECK(map(ring, cq_bytes, CQ_RING_OFFSET));

	for (uint32_t i = 0; i < params.sq_entries; i++)
		((uint32_t *)(sq + params.sq_offset.array))[i] = i;
	ring->sq_tail = (uint32_t *)(sq + params.sq_offset.tail);
	ring->cq_head = (uint32_t *)(cq + params.cq_offset.head);
	ring->cq_tail = (uint32_t *)(cq + params.cq_offset.tail);
	ring->cq_mask = params.cq_entries - 1;
	ring->completions = (struct uring_completion *)(cq + params.cq_offset.completions);
	return 0;
}
