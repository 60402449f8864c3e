/*
 * What a benchmark is, and what it may ask of the harness.
 *
 * Every round and every copy is a process of its own that runs one benchmark, so state can live
 * in static variables, and descriptors, mappings and children need no clean-up. The working
 * directory is private and is removed afterwards; descriptors 0, 1 and 2 are /dev/null,
 * except that with --bench the end of stderr is shown if the benchmark fails.
 *
 * The copies, or with --threads the threads, are its tasks. Each runs all steps but share.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <syscost/sys.h>

struct bench_ctx {
	long arg;     /* from the descriptor */
	long variant; /* from the descriptor */
	int peer_cpu; /* with BENCH_TWO_CPUS: another core that shares a cache with this one */
	unsigned int copies; /* how many tasks are running at once */
	unsigned int task;   /* which of them this is, from 0 */
	bool threaded;	     /* they are threads of one process */
};

enum bench_flag {
	/*
	 * Leaves work for later, as writeback does, or freeing an inode, a socket or credentials
	 * through RCU: long batches, a drain, total time over work. Much slower to measure.
	 */
	BENCH_DEFERRED = 1 << 0,
	/* Uses the working directory: the file system is recorded, and synced by the drain. */
	BENCH_FILES = 1 << 1,
	/* Waits for the device: the user is warned where that is free, as on tmpfs. */
	BENCH_DURABLE = 1 << 2,
	/* Needs ctx->peer_cpu. */
	BENCH_TWO_CPUS = 1 << 3,
	/* May run on every allowed CPU, in windows long enough for load balancing to settle. */
	BENCH_UNPINNED = 1 << 4,
	/* One operation can take minutes, so the deadline is longer. */
	BENCH_LONG = 1 << 5,
	/*
	 * Another process runs the loop, so a single operation cannot be timed. Put the marks of
	 * syscost/marks.h in that loop, or `count` will include the asking.
	 */
	BENCH_REMOTE = 1 << 6,
	/* Also shown in cycles, or in TSC ticks where there is no counter. */
	BENCH_CYCLES = 1 << 7,
	/* One operation alone is not what the row stands for, as at a queue depth of 32. */
	BENCH_BATCHED = 1 << 8,
	/* Never enters the kernel: a change in it is a warning, and fails no check. */
	BENCH_CONTROL = 1 << 9,
	/* Left out of geometric means. */
	BENCH_ASIDE = 1 << 10,
};

/* Every function returns 0, or what bench_skip(), bench_fail() or a CHECK gave it. */
struct bench {
	const char *name;    /* group/name, and /key=value for each parameter of a sweep */
	const char *summary; /* what one operation is, with any shortcut that it cannot avoid */
	/*
	 * The system calls of one operation, children included, separated by spaces: "read",
	 * "read*2" for two, "futex?" where the count varies, a final "!" for one that may
	 * fail, "..." for those of another program.
	 */
	const char *calls;
	/* Separated by spaces. Groups syscall and entry are in "syscalls", unless in "extras". */
	const char *suites;
	unsigned int flags;
	long arg;     /* the size of a sweep's case */
	long variant; /* anything else that tells cases of one body apart */

	int (*setup)(struct bench_ctx *ctx);		   /* once */
	int (*prepare)(struct bench_ctx *ctx, uint64_t n); /* untimed, before each run */
	int (*run)(struct bench_ctx *ctx, uint64_t n);	   /* timed: n operations */
	int (*reset)(struct bench_ctx *ctx);  /* untimed: undoes all runs since the last reset */
	int (*finish)(struct bench_ctx *ctx); /* once: last checks; failing discards the row */
	uint64_t max_ops;		      /* most operations between resets; 0 for any number */
	uint64_t min_ops; /* fewest in a batch, where a run has a ramp to outweigh */

	/* Also shown as a rate: operations per second times work, in this unit ("MB/s"). */
	const char *unit;
	double work;
	/* Also shown per part: an operation is so many of these ("switch"). */
	const char *part;
	unsigned int parts;
	/*
	 * A benchmark with the same setup and arguments that lacks the thing of interest. The two
	 * take turns in one process, and their paired difference is reported.
	 */
	const char *twin;
	const char *copies; /* what --copies is unless it is given, such as "1,all"; NULL for 1 */
	/* Those that it runs, separated by spaces. A guest gets copies of this machine's. */
	const char *programs;

	/*
	 * It can run as threads: what a task changes is PER_TASK, and is not the whole process's.
	 * With BENCH_FILES, each thread has a working directory of its own.
	 */
	bool threads;
	/*
	 * Once, before the tasks start. All inherit its variables, descriptors and mappings, and
	 * they then have one working directory, in place of one each.
	 */
	int (*share)(struct bench_ctx *ctx);
};

/* Declares a variable of which each task has its own, even as a thread. Keep these small. */
#define PER_TASK static _Thread_local

/* Registers a struct bench with these members. The id only has to be unique in its file. */
#define BENCH(id, ...)                                             \
	static const struct bench bench_##id##_ = { __VA_ARGS__ }; \
	static const struct bench *const bench_##id##_entry        \
		__attribute__((used, section("syscost_benches"))) = &bench_##id##_

#define BENCH_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* This machine lacks something; say what. Like the next two, it returns a negative number. */
BENCH_PRINTF(2) int bench_skip(struct bench_ctx *ctx, const char *format, ...);
/* Something went wrong; say why. */
BENCH_PRINTF(2) int bench_fail(struct bench_ctx *ctx, const char *format, ...);
/* A call gave ret. Errors that mean "not here", such as ENOSYS and EPERM, skip; others fail. */
__attribute__((cold)) int bench_error(struct bench_ctx *ctx, const char *call, long ret);

/* Returns from the function unless the call succeeds; otherwise gives the call's result. */
#define CHECK(call)                                               \
	__extension__({                                           \
		const long checked_ = (call);                     \
		if (__builtin_expect(checked_ < 0, 0))            \
			return bench_error(ctx, #call, checked_); \
		checked_;                                         \
	})

/* Returns from the function unless the call gives exactly this. */
#define EXPECT(call, want)                                          \
	do {                                                        \
		const long expected_ = (call);                      \
		if (__builtin_expect(expected_ != (long)(want), 0)) \
			return bench_error(ctx, #call, expected_);  \
	} while (0)

/* Passes on the failure of a function that has already given its reason; else its result. */
#define TRY(call)                           \
	__extension__({                     \
		const long tried_ = (call); \
		if (tried_ < 0)             \
			return (int)tried_; \
		tried_;                     \
	})

/* Keeps the compiler from dropping or hoisting the work that made a value. */
#define KEEP(value) __asm__ volatile("" : : "g"(value) : "memory")

/*
 * Facts and warnings are saved with the row and shown under the table. A fact named *_version says
 * which program did the work, and rows that differ in one get no verdict.
 */
BENCH_PRINTF(3) void bench_fact(struct bench_ctx *ctx, const char *key, const char *format, ...);
void bench_number(struct bench_ctx *ctx, const char *key, double value);
BENCH_PRINTF(2) void bench_warn(struct bench_ctx *ctx, const char *format, ...);
/* A warning that an operation was not made of .parts parts, so that no time is given for one. */
void bench_doubt_parts(struct bench_ctx *ctx, const char *why);

/* fork() for a partner that dies with this process. For TRY: the pid, or 0 in the child. */
int bench_fork(struct bench_ctx *ctx);
/* For TRY: moves a child, or with pid 0 this process, to one CPU. */
int bench_pin(struct bench_ctx *ctx, int pid, int cpu);
/* For TRY: makes a program from bench/programs executable, and gives the path to it. */
int bench_program(struct bench_ctx *ctx, const char *name, const char **path);
/*
 * For TRY: an unused System V IPC key. Objects with that key, and the POSIX queue named by
 * BENCH_QUEUE_NAME, are removed with the working directory, even after a crash.
 */
int bench_ipc_key(struct bench_ctx *ctx);
#define BENCH_QUEUE_NAME "syscost-%d"
