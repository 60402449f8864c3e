/*
 * The life of a mapping: made, faulted in, removed. Each row times one stage and not the others.
 * In a virtual machine, memory that the host has yet to back makes faults dearer.
 */
#include <sys/mman.h>
#include <syscost/fixture.h>

/* Few enough that the last of a batch costs what the first did. */
#define MAX_REGIONS 128
#define MAX_TOUCHED_BYTES (1024 * PAGE_BYTES)
#define REGIONS_TO_TOUCH(bytes)                                    \
	((bytes) > MAX_TOUCHED_BYTES		     ? 1           \
	 : MAX_TOUCHED_BYTES / (bytes) > MAX_REGIONS ? MAX_REGIONS \
						     : MAX_TOUCHED_BYTES / (bytes))

PER_TASK char **regions;
PER_TASK size_t mapped, touched;
PER_TASK long fd;

static int make_table(struct bench_ctx *ctx)
{
	char *memory;

	TRY(fixture_buffer(ctx, MAX_REGIONS * sizeof(*regions), &memory));
	regions = (char **)memory;
	return 0;
}

static int make_file(struct bench_ctx *ctx)
{
	TRY(make_table(ctx));
	fd = TRY(fixture_file(ctx, "data", (size_t)ctx->arg));
	return 0;
}

static int map_file(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long address =
			CHECK(sys6(SYS_mmap, NULL, ctx->arg, ctx->variant, MAP_PRIVATE, fd, 0));

		regions[mapped++] = (char *)address;
	}
	return 0;
}

static int unmap(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys2(SYS_munmap, regions[--mapped], ctx->arg));
	touched = mapped;
	return 0;
}

static int unmap_all(struct bench_ctx *ctx)
{
	return unmap(ctx, mapped);
}

static int read_pages(struct bench_ctx *ctx, uint64_t n)
{
	for (const long bytes = ctx->arg; n--; touched++)
		for (long at = 0; at < bytes; at += PAGE_BYTES)
			(void)*(volatile char *)(regions[touched] + at);
	return 0;
}

static int write_pages(struct bench_ctx *ctx, uint64_t n)
{
	for (const long bytes = ctx->arg; n--; touched++)
		for (long at = 0; at < bytes; at += PAGE_BYTES)
			*(volatile char *)(regions[touched] + at) = 1;
	return 0;
}

static int map_and_write(struct bench_ctx *ctx, uint64_t n)
{
	TRY(map_file(ctx, n));
	return write_pages(ctx, n);
}

/* One mapping in slices, which are emptied and used again. */
static int make_slices(struct bench_ctx *ctx)
{
	const long count = REGIONS_TO_TOUCH(ctx->arg);

	TRY(make_table(ctx));
	TRY(fixture_mapping(ctx, (size_t)(count * ctx->arg), &regions[0]));
	for (long i = 1; i < count; i++)
		regions[i] = regions[0] + i * ctx->arg;
	return 0;
}

static int empty_slices(struct bench_ctx *ctx)
{
	CHECK(sys3(SYS_madvise, regions[0], (long)touched * ctx->arg, MADV_DONTNEED));
	touched = 0;
	return 0;
}

#define ROW(id, stage, bytes, ...)                                                   \
	BENCH(id##_##bytes, .name = "mm/" stage "/size=" #bytes, .suites = "sweeps", \
	      .arg = (bytes), .threads = true, __VA_ARGS__)

#define BY_PAGE(bytes) \
	.max_ops = REGIONS_TO_TOUCH(bytes), .part = "page", .parts = (bytes) / PAGE_BYTES

#define SIZE(bytes)                                                                              \
	ROW(mmap, "mmap", bytes, .summary = "Map a cached file, touching nothing",               \
	    .calls = "mmap", .flags = BENCH_FILES, .variant = PROT_READ, .max_ops = MAX_REGIONS, \
	    .setup = make_file, .run = map_file, .reset = unmap_all);                            \
	ROW(munmap, "munmap", bytes, BY_PAGE(bytes),                                             \
	    .summary = "Unmap a private file mapping whose every page was written",              \
	    .calls = "munmap", .flags = BENCH_FILES, .variant = PROT_READ | PROT_WRITE,          \
	    .setup = make_file, .prepare = map_and_write, .run = unmap, .reset = unmap_all);     \
	ROW(file, "fault-file", bytes, BY_PAGE(bytes),                                           \
	    .summary = "Read each page of a new mapping of a cached file", .calls = "",          \
	    .flags = BENCH_FILES, .variant = PROT_READ, .setup = make_file, .prepare = map_file, \
	    .run = read_pages, .reset = unmap_all);                                              \
	ROW(anon, "fault-anon", bytes, BY_PAGE(bytes),                                           \
	    .summary = "Write to each page of untouched anonymous memory", .calls = "",          \
	    .setup = make_slices, .run = write_pages, .reset = empty_slices)

SIZE(4096);
SIZE(40960);
SIZE(409600);
SIZE(4096000);
SIZE(40960000);
