/* Reads and writes through io_uring, one at a time. */
#include "paths.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <syscost/uring.h>

#define ENTRIES_OFFSET 0x10000000L

/* The two that Linux 5.1 has. */
enum operation {
	READV = 1,
	WRITEV = 2,
};

struct entry {
	uint8_t operation, unused[3];
	int32_t fd;
	uint64_t offset;
	const struct iovec *vectors;
	uint32_t nr_vectors, rest[9];
};

_Static_assert(sizeof(struct entry) == 64, "the kernel's struct io_uring_sqe");

PER_TASK struct uring ring;
PER_TASK struct entry *entry;
PER_TASK struct iovec vector;
PER_TASK int ends[2];

static int open_ring(struct bench_ctx *ctx)
{
	char *buffer;

	TRY(uring_open(ctx, &ring, 1));
	TRY(fixture_buffer(ctx, PAGE_BYTES, &buffer));
	vector = (struct iovec){ buffer, (size_t)ctx->arg };
	entry = (struct entry *)CHECK(sys6(SYS_mmap, NULL, sizeof(*entry), PROT_READ | PROT_WRITE,
					   MAP_SHARED | MAP_POPULATE, ring.fd, ENTRIES_OFFSET));
	*entry = (struct entry){ .vectors = &vector, .nr_vectors = 1 };
	return 0;
}

static int submit(struct bench_ctx *ctx, enum operation operation, int fd)
{
	const uint32_t head = *ring.cq_head;

	entry->operation = (uint8_t)operation;
	entry->fd = fd;
	__atomic_store_n(ring.sq_tail, *ring.sq_tail + 1, __ATOMIC_RELEASE);
	EXPECT(sys4(SYS_io_uring_enter, ring.fd, 1, 1, URING_ENTER_GETEVENTS), 1);
	if (__atomic_load_n(ring.cq_tail, __ATOMIC_ACQUIRE) != head + 1)
		return bench_fail(ctx, "io_uring did not complete the request");

	const long result = ring.completions[head & ring.cq_mask].result;

	__atomic_store_n(ring.cq_head, head + 1, __ATOMIC_RELEASE);
	return result == ctx->arg ? 0 : bench_error(ctx, "the request", result);
}

static int with_file(struct bench_ctx *ctx)
{
	ends[0] = (int)TRY(fixture_file(ctx, "file", PAGE_BYTES));
	return open_ring(ctx);
}

static int use_file(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(submit(ctx, (enum operation)ctx->variant, ends[0]));
	return 0;
}

#define ON_FILE(operation)                                                  \
	.calls = "io_uring_enter", .flags = BENCH_FILES, .arg = PAGE_BYTES, \
	.variant = (operation), .setup = with_file, .run = use_file, .threads = true

PATH(read, "uring-read", "Read a cached page through io_uring", ON_FILE(READV));
PATH(write, "uring-write",
     "Overwrite a cached page through io_uring, which on most file systems takes a kernel thread",
     ON_FILE(WRITEV));

static int with_sockets(struct bench_ctx *ctx)
{
	TRY(fixture_socketpair(ctx, SOCK_STREAM, ends));
	return open_ring(ctx);
}

static int use_sockets(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		TRY(submit(ctx, WRITEV, ends[1]));
		TRY(submit(ctx, READV, ends[0]));
	}
	return 0;
}

PATH(socket, "uring-socket",
     "Write 100 bytes to a Unix stream through io_uring, and read them likewise",
     .calls = "io_uring_enter*2", .arg = 100, .setup = with_sockets, .run = use_sockets,
     .threads = true);
