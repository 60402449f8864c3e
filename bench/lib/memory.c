#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <syscost/fixture.h>

int fixture_mapping(struct bench_ctx *ctx, size_t bytes, char **memory)
{
	const long guard = CHECK(sys6(SYS_mmap, NULL, bytes + 2 * PAGE_BYTES, PROT_NONE,
				      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	*memory = (char *)guard + PAGE_BYTES;
	CHECK(sys3(SYS_mprotect, *memory, bytes, PROT_READ | PROT_WRITE));

	/* A kernel without huge pages does not know the advice, and does not need it. */
	const long ret = sys3(SYS_madvise, *memory, bytes, MADV_NOHUGEPAGE);

	return ret < 0 && ret != -EINVAL ? bench_error(ctx, "madvise", ret) : 0;
}

int fixture_buffer(struct bench_ctx *ctx, size_t bytes, char **memory)
{
	TRY(fixture_mapping(ctx, bytes, memory));
	memset(*memory, 'x', bytes);
	return 0;
}

int fixture_shared_memory(struct bench_ctx *ctx, size_t bytes, void **memory)
{
	*memory = (void *)CHECK(sys6(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0));
	return 0;
}
