#include "probe.h"

#define IA32_GETPID 20

PER_TASK long pid;

SYS_INLINE long int80_getpid(void)
{
	long ret = IA32_GETPID;

	/* Kernels before 4.17 zero these four. */
	__asm__ volatile("int $0x80" : "+a"(ret) : : "r8", "r9", "r10", "r11", "memory");
	return ret;
}

static int attempt(void)
{
	return int80_getpid() != sys0(SYS_getpid);
}

static int setup(struct bench_ctx *ctx)
{
	if (TRY(probe(ctx, attempt)))
		return bench_skip(ctx, "int 0x80 does not work here: the kernel has no IA32 "
				       "emulation, or a sandbox forbids it");
	pid = CHECK(sys0(SYS_getpid));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(int80_getpid(), pid);
	return 0;
}

BENCH(int80, .name = "entry/int80", .summary = "getpid through the 32-bit gate, int 0x80",
      .calls = "getpid", .flags = BENCH_CYCLES, .setup = setup, .run = run, .threads = true);
