/* Puts an embedded program where the kernel can execute it. */
#include "util/file.h"
#include "worker/context.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns a negative errno where the directory is full or mounted noexec. */
static int write_to_file(const struct embedded *program, const char *path)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);

	if (fd < 0)
		return errno == EEXIST && !access(path, X_OK) ? 0 : -errno;

	int ret = write_all(fd, program->start, (size_t)(program->end - program->start));

	close(fd);
	if (!ret && access(path, X_OK))
		ret = -errno;
	if (ret)
		unlink(path);
	return ret;
}

/* Returns a read-only descriptor, which is left open across exec so that its path stays valid. */
static int write_to_memory(const struct embedded *program)
{
	const int fd = (int)sys2(SYS_memfd_create, "syscost", 0);
	char path[32];

	if (fd < 0)
		return fd;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);

	int ret = write_all(fd, program->start, (size_t)(program->end - program->start));

	if (!ret)
		ret = access(path, X_OK) ? -errno : (int)sys2(SYS_open, path, O_RDONLY);
	close(fd);
	return ret;
}

static const char *obstacle(int ret)
{
	if (ret == -ENOSPC || ret == -EDQUOT)
		return "the scratch directory is full";
	return ret == -EACCES ? "nothing can be executed from the scratch directory"
			      : "nothing can be written to the scratch directory";
}

int bench_program(struct bench_ctx *ctx, const char *name, const char **path)
{
	struct context *context = context_of(ctx);
	char *key = xasprintf("programs/%s", name);
	const struct embedded *program = embedded_find(key);

	free(key);
	if (!program)
		return bench_fail(ctx, "bench/programs has no %s", name);

	/* A relative path, so that the depth of --dir does not add to the cost of exec. */
	words_add(&context->programs, "./%s", name);

	const char *file = context->programs.at[context->programs.count - 1];
	const int ret = context->dir ? write_to_file(program, file) : -ENOENT;

	if (ret == -EFBIG)
		return bench_skip(ctx,
				  "its program is larger than 'ulimit -f' allows a file to be");
	if (ret) {
		const int fd = write_to_memory(program);

		if (fd < 0)
			return bench_skip(ctx,
					  "%s, and the program cannot run from memory (%s); try "
					  "another --dir",
					  obstacle(ret), strerror(-fd));
		words_add(&context->programs, "/proc/self/fd/%d", fd);
		bench_warn(ctx,
			   "%s, so the program ran from /proc/self/fd, which adds to the cost of "
			   "exec",
			   obstacle(ret));
	}
	*path = context->programs.at[context->programs.count - 1];
	return 0;
}
