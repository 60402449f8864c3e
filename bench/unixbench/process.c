#include "looper.h"

static int setup_execl(struct bench_ctx *ctx)
{
	return looper_start(ctx, (const char *[]){ "exec-looper", NULL });
}

static int setup_spawn(struct bench_ctx *ctx)
{
	return looper_start(ctx, (const char *[]){ "fork-looper", NULL });
}

BENCH(execl, .name = "unixbench/execl", .copies = "1,all",
      .summary = "Replace a small dynamic program with itself", .calls = "execve ...",
      .flags = LOOPER_FLAGS, .setup = setup_execl, .run = minimal_run, .unit = "lps", .work = 1);
BENCH(spawn, .name = "unixbench/spawn", .copies = "1,all",
      .summary = "Fork a small dynamic program, exit and wait",
      .calls = "clone exit_group wait4 ...", .flags = LOOPER_FLAGS, .setup = setup_spawn,
      .run = minimal_run, .unit = "lps", .work = 1);
