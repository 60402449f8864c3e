#include "looper.h"

#include <stdio.h>
#include <stdlib.h>
#include <syscost/external.h>

/* Only PATH is passed on, so that a large environment or LD_PRELOAD cannot move the result. */
int looper_start(struct bench_ctx *ctx, const char **argv)
{
	char *path = NULL;

	if (asprintf(&path, "PATH=%s", external_path()) < 0)
		return bench_fail(ctx, "out of memory");

	const int ret = minimal_start(ctx, argv,
				      (const char *const[]){ path, "LANG=" LOOPER_LOCALE, NULL });

	free(path);
	return ret;
}
