/* Names that are deep, missing, or not in the cache of directory entries. */
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define DEEP "a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p"
#define EMPTY "empty"
#define MOST_NAMES 1024

PER_TASK long dir;
PER_TASK unsigned int nr_names;

static int make_levels(struct bench_ctx *ctx)
{
	char path[sizeof(DEEP)] = "";

	for (size_t length = 1; length < sizeof(DEEP); length += 2)
		CHECK(sys2(SYS_mkdir, memcpy(path, DEEP, length), 0700));
	return 0;
}

static int walk_down(struct bench_ctx *ctx, uint64_t n)
{
	struct stat status;

	while (n--)
		CHECK(sys4(SYS_newfstatat, AT_FDCWD, DEEP, &status, 0));
	return 0;
}

PATH(deep, "deep-path", "Get the status of a directory that is 16 levels deep",
     .calls = "newfstatat", .flags = BENCH_FILES, .setup = make_levels, .run = walk_down,
     .threads = true);

static int make_empty(struct bench_ctx *ctx)
{
	dir = TRY(fixture_directory(ctx, EMPTY));
	return 0;
}

/* With a step of 0 the name is always the same. */
static int look_in_vain(struct bench_ctx *ctx, uint64_t n)
{
	struct stat status;

	for (; n--; nr_names += (unsigned int)ctx->variant) {
		const char name[] = { (char)('A' + nr_names / 32 % 32), (char)('A' + nr_names % 32),
				      0 };

		EXPECT(sys4(SYS_newfstatat, dir, name, &status, 0), -ENOENT);
	}
	return 0;
}

/* The entries go with their directory. */
static int forget_names(struct bench_ctx *ctx)
{
	CHECK(sys1(SYS_close, dir));
	CHECK(sys1(SYS_rmdir, EMPTY));
	nr_names = 0;
	return make_empty(ctx);
}

#define IN_VAIN .calls = "newfstatat!", .setup = make_empty, .run = look_in_vain, .threads = true

PATH(missing, "missing-name",
     "Ask again for a name that does not exist, which most file systems remember",
     .flags = BENCH_FILES, IN_VAIN);
PATH(uncached, "uncached-name",
     "Ask for a new name that does not exist, which the file system has to look up",
     .flags = BENCH_FILES | BENCH_DEFERRED, .variant = 1, .reset = forget_names,
     .max_ops = MOST_NAMES, IN_VAIN);
