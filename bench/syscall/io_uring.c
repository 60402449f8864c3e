#include <errno.h>
#include <syscost/fixture.h>
#include <syscost/uring.h>

#define ENTRIES 32
#define REGISTER_FILES 2
#define REGISTER_PROBE 8
/* Rings count as locked memory until the kernel has got round to freeing them. */
#define MAX_RINGS 64

PER_TASK struct uring ring;

static int setup(struct bench_ctx *ctx)
{
	return uring_open(ctx, &ring, ENTRIES);
}

static int run_enter(struct bench_ctx *ctx, uint64_t n)
{
	const uint32_t count = (uint32_t)ctx->arg;

	while (n--)
		TRY(uring_nops(ctx, &ring, count));
	return 0;
}

BENCH(enter, .name = "syscall/io_uring_enter", .summary = "Submit one no-op and reap it",
      .calls = "io_uring_enter", .arg = 1, .setup = setup, .run = run_enter, .threads = true);

#define BATCH(count)                                                                        \
	BENCH(batch_##count, .name = "entry/io_uring/batch=" #count,                        \
	      .summary = "Submit and reap io_uring no-ops, " #count " in one call",         \
	      .calls = "io_uring_enter", .arg = (count), .part = "no-op", .parts = (count), \
	      .setup = setup, .run = run_enter, .threads = true)

BATCH(1);
BATCH(32);

static int run_register(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		uint64_t answer[2 + 8] = { 0 }; /* a heading, and a word for each operation */
		const long ret = sys4(SYS_io_uring_register, ring.fd, REGISTER_PROBE, answer, 8);

		if (ret == -EINVAL)
			return bench_skip(ctx, "probing io_uring needs Linux 5.6");
		if (ret)
			return bench_error(ctx, "io_uring_register", ret);
	}
	return 0;
}

BENCH(register, .name = "syscall/io_uring_register",
      .summary = "Ask a ring which of 8 operations it supports", .calls = "io_uring_register",
      .setup = setup, .run = run_register, .threads = true);

PER_TASK int rings[MAX_RINGS];
PER_TASK size_t ring_count;

static int run_setup(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		struct uring_params params = { 0 };
		const long fd = sys2(SYS_io_uring_setup, ENTRIES, &params);

		if (fd < 0)
			return uring_refused(ctx, fd);
		rings[ring_count++] = (int)fd;
	}
	return 0;
}

/* A closed ring is freed later. Each is given a pipe to hold, whose end tells that all are gone. */
static int close_rings(struct bench_ctx *ctx)
{
	int held[2] = { 0 };
	char byte;

	TRY(fixture_pipe(ctx, held));
	while (ring_count) {
		CHECK(sys4(SYS_io_uring_register, rings[--ring_count], REGISTER_FILES, &held[1],
			   1));
		CHECK(sys1(SYS_close, rings[ring_count]));
	}
	CHECK(sys1(SYS_close, held[1]));
	EXPECT(sys3(SYS_read, held[0], &byte, 1), 0);
	CHECK(sys1(SYS_close, held[0]));
	return 0;
}

BENCH(setup, .name = "syscall/io_uring_setup",
      .summary = "Make a ring of 32 entries; closing it is not timed", .calls = "io_uring_setup",
      .flags = BENCH_BATCHED, .min_ops = MAX_RINGS, .max_ops = MAX_RINGS, .run = run_setup,
      .reset = close_rings, .threads = true);
