/* This process's policy, priority and affinity. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sched.h>
#include <sys/resource.h>
#include <time.h>

#define MAX_CPUS 8192
#define IO_OF_PROCESS 1
#define IO_BEST_EFFORT(level) (2 << 13 | (level))

/* The first version of struct sched_attr, which only some C libraries declare. */
PER_TASK struct {
	uint32_t size, policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime_ns, deadline_ns, period_ns;
} attributes;

PER_TASK char *cpus;
PER_TASK long cpus_bytes, niceness;
PER_TASK struct sched_param parameters;
PER_TASK struct timespec slice;

static int get_affinity(struct bench_ctx *ctx)
{
	TRY(fixture_buffer(ctx, MAX_CPUS / 8, &cpus));
	cpus_bytes = CHECK(sys3(SYS_sched_getaffinity, 0, MAX_CPUS / 8, cpus));
	return 0;
}

static int get_priority(struct bench_ctx *ctx)
{
	niceness = 20 - CHECK(sys2(SYS_getpriority, PRIO_PROCESS, 0));
	attributes.size = sizeof(attributes);
	attributes.nice = (int32_t)niceness;
	return (int)CHECK(sys2(SYS_sched_getparam, 0, &parameters));
}

SYSCALL(sched_yield, "Yield with nothing else to run", CHECK(sys0(SYS_sched_yield)));
SYSCALL(sched_getaffinity, "Get the allowed CPUs",
	CHECK(sys3(SYS_sched_getaffinity, 0, cpus_bytes, cpus)), .setup = get_affinity);
SYSCALL(sched_setaffinity, "Set the allowed CPUs as they are (no migration)",
	CHECK(sys3(SYS_sched_setaffinity, 0, cpus_bytes, cpus)), .setup = get_affinity);
SYSCALL(sched_getscheduler, "Get the scheduling policy", CHECK(sys1(SYS_sched_getscheduler, 0)));
SYSCALL(sched_setscheduler, "Change between the normal and batch policies",
	CHECK(sys3(SYS_sched_setscheduler, 0, IN_TURN(SCHED_BATCH, SCHED_OTHER), &parameters)));
SYSCALL(sched_getparam, "Get the real-time priority",
	CHECK(sys2(SYS_sched_getparam, 0, &parameters)));
SYSCALL(sched_setparam, "Set the real-time priority as it is (a shortcut)",
	CHECK(sys2(SYS_sched_setparam, 0, &parameters)), .setup = get_priority);
SYSCALL(sched_getattr, "Get the scheduling attributes",
	CHECK(sys4(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0)));
SYSCALL(sched_setattr, "Change between the normal and batch policies",
	attributes.policy = IN_TURN(SCHED_BATCH, SCHED_OTHER);
	CHECK(sys3(SYS_sched_setattr, 0, &attributes, 0)), .setup = get_priority);
SYSCALL(sched_get_priority_max, "Get a policy's highest priority",
	CHECK(sys1(SYS_sched_get_priority_max, SCHED_FIFO)));
SYSCALL(sched_get_priority_min, "Get a policy's lowest priority",
	CHECK(sys1(SYS_sched_get_priority_min, SCHED_FIFO)));
SYSCALL(sched_rr_get_interval, "Get the time slice",
	CHECK(sys2(SYS_sched_rr_get_interval, 0, &slice)));
SYSCALL(getpriority, "Get the nice value", CHECK(sys2(SYS_getpriority, PRIO_PROCESS, 0)));
SYSCALL(setpriority, "Set the nice value as it is (a shortcut)",
	CHECK(sys3(SYS_setpriority, PRIO_PROCESS, 0, niceness)), .setup = get_priority);
SYSCALL(ioprio_get, "Get the I/O priority", CHECK(sys2(SYS_ioprio_get, IO_OF_PROCESS, 0)));
SYSCALL(ioprio_set, "Change the I/O priority",
	CHECK(sys3(SYS_ioprio_set, IO_OF_PROCESS, 0, IO_BEST_EFFORT(IN_TURN(5, 4)))));
