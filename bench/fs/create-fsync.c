/* variant is the number of directories, and arg the number of files in one operation. */
#include <syscost/bench.h>

#include <fcntl.h>
#include <stdio.h>

#define DIRECTORY "%02lx"

PER_TASK uint64_t nr_files;

/* "dd/ffffffff", by hand because it is on the clock. */
static const char *path_of(const struct bench_ctx *ctx, uint64_t file)
{
	static const char hex[] = "0123456789abcdef";
	PER_TASK char path[] = "00/00000000";
	const uint64_t dir = file % (uint64_t)ctx->variant;

	path[0] = hex[dir >> 4];
	path[1] = hex[dir & 15];
	for (int i = 10; i > 2; i--, file >>= 4)
		path[i] = hex[file & 15];
	return path;
}

static int setup(struct bench_ctx *ctx)
{
	char name[32];

	for (long dir = 0; dir < ctx->variant; dir++) {
		snprintf(name, sizeof(name), DIRECTORY, dir);
		CHECK(sys2(SYS_mkdir, name, 0700));
	}
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	for (n *= (uint64_t)ctx->arg; n; n--) {
		const char *path = path_of(ctx, nr_files);
		const long fd = CHECK(sys3(SYS_open, path, O_WRONLY | O_CREAT | O_EXCL, 0600));

		nr_files++;
		EXPECT(sys3(SYS_write, fd, "data", 4), 4);
		CHECK(sys1(SYS_fsync, fd));
		CHECK(sys1(SYS_close, fd));
	}
	return 0;
}

static int reset(struct bench_ctx *ctx)
{
	while (nr_files)
		CHECK(sys1(SYS_unlink, path_of(ctx, --nr_files)));
	return 0;
}

#define ON_DISK (BENCH_DEFERRED | BENCH_FILES | BENCH_DURABLE)

BENCH(one, .name = "fs/create-fsync",
      .summary = "Create a 4-byte file, write, fsync and close it, over 32 directories",
      .calls = "open write fsync close", .suites = "core", .flags = ON_DISK, .arg = 1,
      .variant = 32, .setup = setup, .run = run, .reset = reset, .threads = true);

#define JOB(files, dirs)                                                                      \
	BENCH(job_##files, .name = "fs/create-fsync-" #files "x" #dirs,                       \
	      .summary = "The whole job: " #files " 4-byte files in " #dirs                   \
			 " directories, each fsync'd",                                        \
	      .calls = "open*" #files " write*" #files " fsync*" #files " close*" #files,     \
	      .flags = ON_DISK | BENCH_LONG, .arg = (files), .variant = (dirs), .max_ops = 1, \
	      .setup = setup, .run = run, .reset = reset, .unit = "files/s", .work = (files), \
	      .threads = true)

JOB(4000, 32);
JOB(10000, 100);
