/* What a program that a benchmark runs finds in its environment. */
#include <syscost/external.h>

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(external_run(ctx, ARGV("printenv", "PATH"), NULL));
	bench_fact(ctx, "path", "%s", external_output("printenv"));
	return 0;
}

BENCH(path, .name = "test/path", .summary = "Print PATH", .calls = "...", .flags = BENCH_FILES,
      .run = run);
