/* A process's own settings, limits and accounts. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <asm/prctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/times.h>

PER_TASK struct rlimit limits[2];
PER_TASK struct rusage usage;
PER_TASK struct tms ticks;

static int get_limits(struct bench_ctx *ctx)
{
	CHECK(sys2(SYS_getrlimit, RLIMIT_NOFILE, &limits[1]));
	limits[0] = limits[1];
	limits[0].rlim_cur--;
	return 0;
}

static int try_slack(struct bench_ctx *ctx)
{
	return (int)NEED(sys2(SYS_prctl, PR_SET_TIMERSLACK, 50000), "PR_SET_TIMERSLACK");
}

static int try_segment(struct bench_ctx *ctx)
{
	return (int)NEED(sys2(SYS_arch_prctl, ARCH_SET_GS, &limits[1]), "ARCH_SET_GS");
}

PROCESS_SYSCALL(umask, "Change the file creation mask", CHECK(sys1(SYS_umask, IN_TURN(077, 027))));
SYSCALL(personality, "Get the execution domain", CHECK(sys1(SYS_personality, 0xffffffff)));
SYSCALL(prctl, "Change the timer slack",
	CHECK(sys2(SYS_prctl, PR_SET_TIMERSLACK, IN_TURN(40000, 50000))), .setup = try_slack);
SYSCALL(arch_prctl, "Change the base of the GS segment",
	CHECK(sys2(SYS_arch_prctl, ARCH_SET_GS, IN_TURN(&limits[0], &limits[1]))),
	.setup = try_segment);
SYSCALL(getrlimit, "Get the limit on descriptors",
	CHECK(sys2(SYS_getrlimit, RLIMIT_NOFILE, limits)));
PROCESS_SYSCALL(setrlimit, "Change the soft limit on descriptors",
		CHECK(sys2(SYS_setrlimit, RLIMIT_NOFILE, IN_TURN(&limits[0], &limits[1]))),
		.setup = get_limits);
SYSCALL(prlimit64, "Get the caller's limit on descriptors",
	CHECK(sys4(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, limits)));
SYSCALL(getrusage, "Get the caller's use of resources",
	CHECK(sys2(SYS_getrusage, RUSAGE_SELF, &usage)));
SYSCALL(times, "Get the caller's CPU times", CHECK(sys1(SYS_times, &ticks)));
