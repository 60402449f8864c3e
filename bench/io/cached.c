/* Always at offset 0, so that no lseek is timed and the file never grows. */
#include <syscost/fixture.h>

PER_TASK char *buffer;
PER_TASK long fd;

static int setup(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "data", (size_t)ctx->arg));
	return fixture_buffer(ctx, (size_t)ctx->arg, &buffer);
}

static int run_read(struct bench_ctx *ctx, uint64_t n)
{
	const long bytes = ctx->arg;

	while (n--)
		EXPECT(sys4(SYS_pread64, fd, buffer, bytes, 0), bytes);
	return 0;
}

static int run_write(struct bench_ctx *ctx, uint64_t n)
{
	const long bytes = ctx->arg;

	while (n--)
		EXPECT(sys4(SYS_pwrite64, fd, buffer, bytes, 0), bytes);
	return 0;
}

#define ROW(verb, bytes, text)                                                                   \
	BENCH(verb##_##bytes, .name = "io/" #verb "/size=" #bytes, .summary = (text),            \
	      .calls = "p" #verb "64", .suites = "sweeps", .flags = BENCH_FILES, .arg = (bytes), \
	      .unit = "MB/s", .work = (bytes) / 1e6, .setup = setup, .run = run_##verb,          \
	      .threads = true)

#define SIZE(bytes)                                                \
	ROW(read, bytes, "Read a whole file from the page cache"); \
	ROW(write, bytes, "Overwrite a whole file in the page cache")

SIZE(4096);
SIZE(40960);
SIZE(409600);
SIZE(4096000);
SIZE(40960000);
