/* File rows that sleep, each for another reason. */
#include <fcntl.h>
#include <syscost/fixture.h>
#include <time.h>

PER_TASK long fd;

static int open_synchronous(struct bench_ctx *ctx)
{
	fd = CHECK(sys3(SYS_open, "file", O_WRONLY | O_CREAT | O_SYNC, 0600));
	return 0;
}

static int write_byte(struct bench_ctx *ctx)
{
	EXPECT(sys4(SYS_pwrite64, fd, "x", 1, 0), 1);
	return 0;
}

static int write_bytes(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(write_byte(ctx));
	return 0;
}

static int look(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys2(SYS_access, "file", F_OK));
	return 0;
}

static int doze(struct bench_ctx *ctx, uint64_t n)
{
	static const struct timespec moment = { .tv_nsec = 100000 };

	while (n--)
		CHECK(sys2(SYS_nanosleep, &moment, NULL));
	return 0;
}

#define SLEEPER(id, list, more, ...)                                                     \
	BENCH(id, .name = "test/sleep/" #id, .summary = "Sleeps", .calls = (list),       \
	      .flags = BENCH_FILES | (more), .setup = open_synchronous, .threads = true, \
	      __VA_ARGS__)

SLEEPER(device, "pwrite64", 0, .run = write_bytes, .min_ops = 8);
SLEEPER(deferred, "pwrite64", BENCH_DEFERRED, .run = write_bytes, .min_ops = 8);
SLEEPER(durable, "pwrite64", BENCH_DURABLE, .run = write_bytes);
SLEEPER(untimed, "access", 0, .run = look, .reset = write_byte, .max_ops = 1);
SLEEPER(timer, "nanosleep", 0, .run = doze);
