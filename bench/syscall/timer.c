/* Timers, armed so far ahead that they never fire. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/time.h>
#include <time.h>

#define YEAR_S (365L * 24 * 60 * 60)

static const struct itimerspec far_spec = { .it_value.tv_sec = YEAR_S };
static const struct itimerval far_value = { .it_value.tv_sec = YEAR_S };
PER_TASK struct itimerspec left_spec;
static struct itimerval left_value;
PER_TASK int timer;

static int arm_itimer(struct bench_ctx *ctx)
{
	return (int)CHECK(sys3(SYS_setitimer, ITIMER_REAL, &far_value, NULL));
}

static int arm_timer(struct bench_ctx *ctx)
{
	CHECK(sys3(SYS_timer_create, CLOCK_MONOTONIC, NULL, &timer));
	return (int)CHECK(sys4(SYS_timer_settime, timer, 0, &far_spec, NULL));
}

static int arm_timerfd(struct bench_ctx *ctx)
{
	timer = (int)CHECK(sys2(SYS_timerfd_create, CLOCK_MONOTONIC, 0));
	return (int)CHECK(sys4(SYS_timerfd_settime, timer, 0, &far_spec, NULL));
}

PROCESS_SYSCALL(alarm, "Replace a pending alarm", CHECK(sys1(SYS_alarm, YEAR_S)),
		.setup = arm_itimer);
PROCESS_SYSCALL(setitimer, "Rearm the real-time interval timer",
		CHECK(sys3(SYS_setitimer, ITIMER_REAL, &far_value, NULL)), .setup = arm_itimer);
PROCESS_SYSCALL(getitimer, "Read an armed interval timer",
		CHECK(sys2(SYS_getitimer, ITIMER_REAL, &left_value)), .setup = arm_itimer);

SYSCALL_WITH(timer_create, "timer_create timer_delete", "Create a POSIX timer and delete it",
	     CHECK(sys3(SYS_timer_create, CLOCK_MONOTONIC, NULL, &timer));
	     CHECK(sys1(SYS_timer_delete, timer)), .flags = BENCH_DEFERRED);
SYSCALL(timer_settime, "Rearm a POSIX timer",
	CHECK(sys4(SYS_timer_settime, timer, 0, &far_spec, NULL)), .setup = arm_timer);
SYSCALL(timer_gettime, "Read an armed POSIX timer",
	CHECK(sys2(SYS_timer_gettime, timer, &left_spec)), .setup = arm_timer);
SYSCALL(timer_getoverrun, "Get a POSIX timer's count of overruns",
	CHECK(sys1(SYS_timer_getoverrun, timer)), .setup = arm_timer);

SYSCALL_WITH(timerfd_create, "timerfd_create close", "Create a timer descriptor and close it",
	     AND_CLOSE(sys2(SYS_timerfd_create, CLOCK_MONOTONIC, 0)));
SYSCALL(timerfd_settime, "Rearm a timer descriptor",
	CHECK(sys4(SYS_timerfd_settime, timer, 0, &far_spec, NULL)), .setup = arm_timerfd);
SYSCALL(timerfd_gettime, "Read the setting of an armed timer descriptor",
	CHECK(sys2(SYS_timerfd_gettime, timer, &left_spec)), .setup = arm_timerfd);
