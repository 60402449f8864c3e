#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <time.h>

#define CLOCK_SOURCE "/sys/devices/system/clocksource/clocksource0/current_clocksource"

enum {
	STAYED_OUTSIDE,
	ENTERED,
	CANNOT_TELL
};

/* With the real call forbidden, only a vDSO that needs no help can succeed. */
static int attempt(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog filter = { sizeof(code) / sizeof(*code), code };
	struct timespec now;

	if (sys5(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    sys3(SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		return CANNOT_TELL;
	return clock_gettime(CLOCK_MONOTONIC, &now) ? ENTERED : STAYED_OUTSIDE;
}

static const char *clock_source(void)
{
	const long fd = sys2(SYS_open, CLOCK_SOURCE, O_RDONLY);
	PER_TASK char name[64];

	if (fd < 0)
		return "unknown";
	memset(name, 0, sizeof(name));
	sys3(SYS_read, fd, name, sizeof(name) - 1);
	sys1(SYS_close, fd);
	name[strcspn(name, "\n")] = '\0';
	return name;
}

/* Also run at the end, since the kernel may give up on a clock source at any time. */
static int check_vdso(struct bench_ctx *ctx)
{
	const long found = TRY(probe(ctx, attempt));
	const char *source = clock_source();

	if (found == ENTERED)
		return bench_skip(ctx, "clock_gettime makes a real call here (clock source %s)",
				  source);
	if (found != STAYED_OUTSIDE && strcmp(source, "tsc"))
		return bench_skip(ctx,
				  "without seccomp, cannot tell whether clock source %s "
				  "forces a real call",
				  source);
	return 0;
}

static int run_vdso(struct bench_ctx *ctx, uint64_t n)
{
	struct timespec now;

	while (n--)
		EXPECT(clock_gettime(CLOCK_MONOTONIC, &now), 0);
	return 0;
}

BENCH(vdso, .name = "entry/clock-vdso", .summary = "clock_gettime without entering the kernel",
      .calls = "", .flags = BENCH_CYCLES, .setup = check_vdso, .run = run_vdso,
      .finish = check_vdso, .threads = true);

static int run_call(struct bench_ctx *ctx, uint64_t n)
{
	struct timespec now;

	while (n--)
		CHECK(sys2(SYS_clock_gettime, CLOCK_MONOTONIC, &now));
	return 0;
}

BENCH(call, .name = "entry/clock-syscall", .summary = "clock_gettime by a real call",
      .calls = "clock_gettime", .flags = BENCH_CYCLES, .run = run_call, .threads = true);
