/* Small transfers to and from a file in the page cache. The io/ sweeps vary the size. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <stdio.h>
#include <sys/uio.h>

#define CHUNK_BYTES 64
#define FILE_BYTES (8 * PAGE_BYTES)

PER_TASK long fd, copy_fd, from, to;
PER_TASK _Alignas(CHUNK_BYTES) char chunk[CHUNK_BYTES];
PER_TASK struct iovec halves[2];
static const uint64_t whole_file[2] = { 0, FILE_BYTES };
PER_TASK uint64_t page_counts[5];

static int make_file(struct bench_ctx *ctx)
{
	halves[0] = (struct iovec){ chunk, CHUNK_BYTES / 2 };
	halves[1] = (struct iovec){ chunk + CHUNK_BYTES / 2, CHUNK_BYTES / 2 };
	fd = TRY(fixture_file(ctx, "file", FILE_BYTES));
	return 0;
}

static int make_two_files(struct bench_ctx *ctx)
{
	copy_fd = TRY(fixture_file(ctx, "copy", FILE_BYTES));
	return make_file(ctx);
}

static int try_readahead(struct bench_ctx *ctx)
{
	TRY(make_file(ctx));
	return (int)NEED(sys3(SYS_readahead, fd, 0, FILE_BYTES), "a file system that reads ahead");
}

static int rewind_file(struct bench_ctx *ctx)
{
	return (int)CHECK(sys3(SYS_lseek, fd, 0, SEEK_SET));
}

#define ON_FILE .setup = make_file, .flags = BENCH_FILES
#define ADVANCES .reset = rewind_file, .max_ops = FILE_BYTES / CHUNK_BYTES

SYSCALL(read, "Read the next 64 bytes of a cached file",
	EXPECT(sys3(SYS_read, fd, chunk, CHUNK_BYTES), CHUNK_BYTES), ON_FILE, ADVANCES);
SYSCALL(write, "Overwrite the next 64 bytes of a cached file",
	EXPECT(sys3(SYS_write, fd, chunk, CHUNK_BYTES), CHUNK_BYTES), ON_FILE, ADVANCES);
SYSCALL(readv, "Read the next 64 bytes of a cached file, in two parts",
	EXPECT(sys3(SYS_readv, fd, halves, 2), CHUNK_BYTES), ON_FILE, ADVANCES);
SYSCALL(writev, "Overwrite the next 64 bytes of a cached file, in two parts",
	EXPECT(sys3(SYS_writev, fd, halves, 2), CHUNK_BYTES), ON_FILE, ADVANCES);
SYSCALL(pread64, "Read 64 bytes of a cached file",
	EXPECT(sys4(SYS_pread64, fd, chunk, CHUNK_BYTES, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(pwrite64, "Overwrite 64 bytes of a cached file",
	EXPECT(sys4(SYS_pwrite64, fd, chunk, CHUNK_BYTES, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(preadv, "Read 64 bytes of a cached file, in two parts",
	EXPECT(sys5(SYS_preadv, fd, halves, 2, 0, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(pwritev, "Overwrite 64 bytes of a cached file, in two parts",
	EXPECT(sys5(SYS_pwritev, fd, halves, 2, 0, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(preadv2, "Read 64 bytes of a cached file, in two parts",
	EXPECT(sys6(SYS_preadv2, fd, halves, 2, 0, 0, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(pwritev2, "Overwrite 64 bytes of a cached file, in two parts",
	EXPECT(sys6(SYS_pwritev2, fd, halves, 2, 0, 0, 0), CHUNK_BYTES), ON_FILE);
SYSCALL(lseek, "Change a file's position", CHECK(sys3(SYS_lseek, fd, IN_TURN(1, 0), SEEK_SET)),
	ON_FILE);

SYSCALL(sendfile, "Copy 64 bytes between cached files", from = 0;
	EXPECT(sys4(SYS_sendfile, fd, copy_fd, &from, CHUNK_BYTES), CHUNK_BYTES),
	.setup = make_two_files, .flags = BENCH_FILES, ADVANCES);
SYSCALL(copy_file_range, "Copy 64 bytes between cached files", from = to = 0;
	EXPECT(sys6(SYS_copy_file_range, fd, &from, copy_fd, &to, CHUNK_BYTES, 0), CHUNK_BYTES),
	.setup = make_two_files, .flags = BENCH_FILES);

SYSCALL(readahead, "Read ahead 8 pages that are already cached",
	CHECK(sys3(SYS_readahead, fd, 0, FILE_BYTES)), .setup = try_readahead,
	.flags = BENCH_FILES);
SYSCALL(fadvise64, "Change a file's expected pattern of access",
	CHECK(sys4(SYS_fadvise64, fd, 0, 0, IN_TURN(POSIX_FADV_RANDOM, POSIX_FADV_SEQUENTIAL))),
	ON_FILE);
SYSCALL(cachestat, "Count the 8 cached pages of a file",
	CHECK(sys4(SYS_cachestat, fd, whole_file, page_counts, 0)), ON_FILE);
