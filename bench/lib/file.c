#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <syscost/fixture.h>

/* Left for the harness and for a benchmark's other needs. */
#define SPARE_DESCRIPTORS 64

int fixture_file(struct bench_ctx *ctx, const char *name, size_t bytes)
{
	const long fd = CHECK(sys3(SYS_open, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
	char page[PAGE_BYTES];

	/* Page by page, since the size of a write decides the size of the cache's folios. */
	memset(page, 'x', sizeof(page));
	for (size_t done = 0; done < bytes;) {
		const size_t part = bytes - done < sizeof(page) ? bytes - done : sizeof(page);

		done += (size_t)CHECK(sys4(SYS_pwrite64, fd, page, part, done));
	}
	return (int)fd;
}

int fixture_directory(struct bench_ctx *ctx, const char *name)
{
	CHECK(sys2(SYS_mkdir, name, 0700));
	return (int)CHECK(sys2(SYS_open, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

int fixture_descriptors(struct bench_ctx *ctx, unsigned int count)
{
	const unsigned long needed =
		((unsigned long)count + SPARE_DESCRIPTORS) * (ctx->threaded ? ctx->copies : 1);
	struct rlimit limit = { 0 };

	CHECK(sys2(SYS_getrlimit, RLIMIT_NOFILE, &limit));
	if (limit.rlim_cur >= needed)
		return 0;
	if (limit.rlim_max < needed)
		return bench_skip(ctx, "needs %lu descriptors, and 'ulimit -Hn' allows %lu", needed,
				  (unsigned long)limit.rlim_max);
	limit.rlim_cur = needed;
	CHECK(sys2(SYS_setrlimit, RLIMIT_NOFILE, &limit));
	return 0;
}
