/* Direct I/O through Linux AIO, one request a call, as fio's libaio engine does by default. */
#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <syscost/fixture.h>
#include <syscost/seeded.h>

#define MIB (1L << 20)
#define FILE_BYTES (128 * MIB)
#define SECTOR_BYTES 4096L
#define MAX_DEPTH 32
#define ZFS_MAGIC 0x2fc12fc1

enum {
	READ = 0,
	WRITE = 1,
	SEQUENTIAL = 0,
	RANDOM = 2
};

PER_TASK long fd, block_bytes, nr_blocks;
PER_TASK aio_context_t queue;
PER_TASK struct iocb *requests;
PER_TASK char *buffers;
/* Every block in turn, so that no two requests in flight touch the same one. */
PER_TASK uint32_t *order;
PER_TASK uint64_t issued;

/* Each sector holds its own offset: reads can be checked, and a device can share none. */
static void stamp(char *buffer, long offset, long bytes)
{
	for (long at = 0; at < bytes; at += SECTOR_BYTES)
		*(long *)(buffer + at) = offset + at;
}

static int check_stamp(struct bench_ctx *ctx, const char *buffer, long offset)
{
	const long last = block_bytes - SECTOR_BYTES;

	if (*(const long *)(buffer + last) != offset + last)
		return bench_fail(ctx, "wrong data at offset %ld", offset + last);
	return 0;
}

/* Random bytes, since some devices and file systems compress. */
static int make_buffers(struct bench_ctx *ctx, uint64_t *seed)
{
	const size_t bytes = (size_t)(block_bytes * ctx->arg > MIB ? block_bytes * ctx->arg : MIB);

	TRY(fixture_mapping(ctx, bytes, &buffers));
	for (size_t i = 0; i < bytes / sizeof(uint32_t); i++)
		((uint32_t *)buffers)[i] = seeded_next(seed);
	return 0;
}

static int make_tables(struct bench_ctx *ctx)
{
	char *memory;

	TRY(fixture_mapping(ctx, MAX_DEPTH * sizeof(*requests), &memory));
	requests = (struct iocb *)memory;
	TRY(fixture_mapping(ctx, (size_t)nr_blocks * sizeof(*order), &memory));
	order = (uint32_t *)memory;
	return 0;
}

static void choose_order(struct bench_ctx *ctx, uint64_t *seed)
{
	for (uint32_t i = 0; i < nr_blocks; i++) {
		const uint32_t other = ctx->variant & RANDOM ? seeded_next(seed) % (i + 1) : i;

		order[i] = order[other];
		order[other] = i;
	}
}

static int write_piece(struct bench_ctx *ctx, long offset)
{
	stamp(buffers, offset, MIB);

	const long written = CHECK(sys4(SYS_pwrite64, fd, buffers, MIB, offset));

	return written == MIB ? 0
			      : bench_fail(ctx, "no room for a file of %ld MiB", FILE_BYTES / MIB);
}

/* tmpfs, ext4 with data=journal and others accept O_DIRECT, and then use memory all the same. */
static int check_uncached(struct bench_ctx *ctx)
{
	const long map = CHECK(sys6(SYS_mmap, NULL, PAGE_BYTES, PROT_READ, MAP_SHARED, fd, 0));
	unsigned char resident = 0;
	struct statfs fs = { 0 };

	EXPECT(sys4(SYS_pread64, fd, buffers, MIB, 0), MIB);
	CHECK(sys3(SYS_mincore, map, PAGE_BYTES, &resident));
	CHECK(sys2(SYS_munmap, map, PAGE_BYTES));
	CHECK(sys2(SYS_fstatfs, fd, &fs));
	/* ZFS has a cache of its own, which mincore cannot see. */
	if (resident & 1 || fs.f_type == ZFS_MAGIC)
		return bench_skip(ctx, "O_DIRECT does not bypass memory on this file system: "
				       "choose another with --dir");
	return 0;
}

/* Written in full, since reading a hole or an unwritten extent never reaches the device. */
static int make_file(struct bench_ctx *ctx)
{
	fd = sys3(SYS_open, "data", O_RDWR | O_CREAT | O_DIRECT, 0600);
	if (fd == -EINVAL)
		return bench_skip(ctx,
				  "this file system refuses O_DIRECT: choose another with --dir");
	if (fd < 0)
		return bench_error(ctx, "open", fd);
	TRY(write_piece(ctx, 0));
	TRY(check_uncached(ctx));
	for (long offset = MIB; offset < FILE_BYTES; offset += MIB)
		TRY(write_piece(ctx, offset));
	CHECK(sys1(SYS_fsync, fd));
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	uint64_t seed = INPUT_SEED;

	block_bytes = ctx->variant & RANDOM ? SECTOR_BYTES : MIB;
	nr_blocks = FILE_BYTES / block_bytes;
	CHECK(sys2(SYS_io_setup, ctx->arg, &queue));
	TRY(make_buffers(ctx, &seed));
	TRY(make_file(ctx));
	TRY(make_tables(ctx));
	choose_order(ctx, &seed);
	/* On a disk the two vary too much to tell, and over memory each tool's own cost shows. */
	if (ctx->arg > 1 && (ctx->variant & RANDOM))
		bench_fact(ctx, "agreement_with_fio", "unverified");
	for (long slot = 0; slot < ctx->arg; slot++)
		requests[slot] = (struct iocb){
			.aio_data = (uint64_t)slot,
			.aio_lio_opcode = ctx->variant & WRITE ? IOCB_CMD_PWRITE : IOCB_CMD_PREAD,
			.aio_fildes = (uint32_t)fd,
			.aio_buf = (uintptr_t)(buffers + slot * block_bytes),
			.aio_nbytes = (uint64_t)block_bytes,
		};
	return 0;
}

static int submit(struct bench_ctx *ctx, struct iocb *request)
{
	request->aio_offset = order[issued++ % (uint64_t)nr_blocks] * block_bytes;
	if (ctx->variant & WRITE)
		stamp((char *)request->aio_buf, request->aio_offset, block_bytes);
	EXPECT(sys3(SYS_io_submit, queue, 1, &request), 1);
	return 0;
}

static int complete(struct bench_ctx *ctx, struct iocb **request)
{
	struct io_event event = { 0 };
	long ret;

	/* Ctrl-Z interrupts this call even where no signal is handled. */
	do
		ret = sys5(SYS_io_getevents, queue, 1, 1, &event, NULL);
	while (ret == -EINTR);
	if (ret != 1)
		return bench_error(ctx, "io_getevents", ret);
	if (event.res != block_bytes)
		return bench_error(ctx, ctx->variant & WRITE ? "write" : "read", event.res);
	*request = &requests[event.data];
	return check_stamp(ctx, (const char *)(*request)->aio_buf, (*request)->aio_offset);
}

/* The queue ends empty, so that no request runs on into another side's turn. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	const uint64_t depth = n < (uint64_t)ctx->arg ? n : (uint64_t)ctx->arg;
	struct iocb *request = requests;

	for (uint64_t slot = 0; slot < depth; slot++)
		TRY(submit(ctx, &requests[slot]));
	while (n--) {
		TRY(complete(ctx, &request));
		if (n >= depth)
			TRY(submit(ctx, request));
	}
	return 0;
}

static int read_back(struct bench_ctx *ctx)
{
	const long offset = requests[0].aio_offset;

	stamp(buffers, -1, block_bytes);
	EXPECT(sys4(SYS_pread64, fd, buffers, block_bytes, offset), block_bytes);
	return check_stamp(ctx, buffers, offset);
}

/* Enough that filling and emptying the queue weigh little, and that a device's bursts even out. */
#define MIN_OPS(kind, depth) (((kind)&RANDOM ? 1024L : 64L) * ((depth) > 1 ? 4 : 1))

#define DISK(id, job, text, kind, depth)                                                          \
	BENCH(id##_##depth, .name = "disk/" job "/depth=" #depth,                                 \
	      .summary = text " with O_DIRECT, " #depth " in flight",                             \
	      .calls = "io_submit io_getevents", .suites = "workloads",                           \
	      .flags = BENCH_DEFERRED | BENCH_FILES | BENCH_LONG |                                \
		       ((depth) > 1 ? BENCH_BATCHED : 0),                                         \
	      .arg = (depth), .variant = (kind), .setup = setup, .run = run, .finish = read_back, \
	      .min_ops = MIN_OPS(kind, depth), .unit = "MB/s", .threads = true,                   \
	      .work = ((kind)&RANDOM ? SECTOR_BYTES : MIB) / 1e6)
#define DISKS(id, job, text, kind)    \
	DISK(id, job, text, kind, 1); \
	DISK(id, job, text, kind, 32)

DISKS(seq_read, "seq-read", "Read the next 1 MiB", SEQUENTIAL | READ);
DISKS(seq_write, "seq-write", "Overwrite the next 1 MiB", SEQUENTIAL | WRITE);
DISKS(rand_read, "rand-read", "Read a random 4 KiB", RANDOM | READ);
DISKS(rand_write, "rand-write", "Overwrite a random 4 KiB", RANDOM | WRITE);
