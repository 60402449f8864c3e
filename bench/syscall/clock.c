/* Reading clocks, always by a real call, and the shortest of sleeps. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/timex.h>
#include <time.h>

PER_TASK struct timespec now;
PER_TASK struct timeval wall_time;
PER_TASK struct timex adjustment; /* no modes, so nothing is changed */
static const struct timespec instant = { .tv_nsec = 1 };

/* Otherwise the row would show the default slack of 50 us. */
static int drop_slack(struct bench_ctx *ctx)
{
	return (int)NEED(sys2(SYS_prctl, PR_SET_TIMERSLACK, 1), "PR_SET_TIMERSLACK");
}

SYSCALL(time, "Get the time in seconds, without the vDSO", CHECK(sys1(SYS_time, NULL)));
SYSCALL(gettimeofday, "Get the time of day, without the vDSO",
	CHECK(sys2(SYS_gettimeofday, &wall_time, NULL)));
SYSCALL(clock_gettime, "Read the monotonic clock, without the vDSO",
	CHECK(sys2(SYS_clock_gettime, CLOCK_MONOTONIC, &now)));
SYSCALL(clock_getres, "Get the monotonic clock's resolution, without the vDSO",
	CHECK(sys2(SYS_clock_getres, CLOCK_MONOTONIC, &now)));
SYSCALL(adjtimex, "Read the state of clock adjustment", CHECK(sys1(SYS_adjtimex, &adjustment)));
SYSCALL(clock_adjtime, "Read the state of the real-time clock's adjustment",
	CHECK(sys2(SYS_clock_adjtime, CLOCK_REALTIME, &adjustment)));
SYSCALL(nanosleep, "Sleep for 1 ns with no timer slack (may not block)",
	CHECK(sys2(SYS_nanosleep, &instant, NULL)), .setup = drop_slack);
SYSCALL(clock_nanosleep, "Sleep until a time that has passed",
	CHECK(sys4(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &instant, NULL)));
