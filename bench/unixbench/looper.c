#include "looper.h"

#include <stdio.h>
#include <stdlib.h>

/* Only PATH is passed on, so that a large environment or LD_PRELOAD cannot move the result. */
int looper_start(struct bench_ctx *ctx, const char **argv)
{
	const char *search = getenv("PATH");
	char *path = NULL;

	if (asprintf(&path, "PATH=%s", search ? search : "/usr/bin:/bin") < 0)
		return bench_fail(ctx, "out of memory");

	const int ret = minimal_start(ctx, argv,
				      (const char *const[]){ path, "LANG=" LOOPER_LOCALE, NULL });

	free(path);
	return ret;
}
