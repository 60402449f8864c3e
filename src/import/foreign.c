#include "import/import.h"

#include <string.h>

#define SCALE "scale --copies 1,all --threads 1,all"

/* The first whose two marks are both in the text counts. */
static const struct {
	const char *tool, *mark, *other_mark, *arguments;
} outputs[] = {
	{ "lmbench", "L M B E N C H", "", "syscalls" },
	{ "lmbench", "[lmbench", "", "syscalls" },
	{ "lmbench", "Simple syscall:", "microseconds",
	  "syscall/getppid syscall/read syscall/write syscall/stat syscall/fstat syscall/open" },
	{ "lmbench", "Simple read:", "microseconds", "syscall/read" },
	{ "lmbench", "Simple write:", "microseconds", "syscall/write" },
	{ "lmbench", "Simple stat:", "microseconds", "syscall/stat" },
	{ "lmbench", "Simple fstat:", "microseconds", "syscall/fstat" },
	{ "lmbench", "Simple open/close:", "microseconds", "syscall/open" },
	{ "lmbench", "Process fork+", "microseconds", "process/fork process/fork-execl" },
	{ "lmbench", "Pipe latency:", "microseconds", "sched/pingpong" },
	{ "lmbench", "Pipe bandwidth:", "MB/sec", "pipe/throughput" },
	{ "lmbench", "Signal handler ", "microseconds", "entry/signal" },
	{ "lmbench", "Pagefaults on ", "microseconds", "mm/fault-file" },
	{ "lmbench", "Select on ", "microseconds", "poll/select" },
	{ "lmbench", "size=", "k ovr=", "sched/ring" },
	{ "perf bench", "Executed ", " getppid() calls", "syscall/getppid" },
	{ "perf bench", "Executed ", " getpgid() calls", "syscall/getpgid" },
	{ "perf bench", "Executed ", " fork() calls", "process/fork" },
	{ "perf bench", "Executed ", " execve() calls", "process/fork-execl" },
	{ "perf bench", "Executed ", " pipe operations between", "sched/pingpong" },
	{ "perf bench", "sender and receiver ", " per group", "sched/ring" },
	{ "perf bench", "# Running ", "futex/",
	  "scale/futex-private scale/futex-shared --threads 1,all" },
	{ "perf bench", "# Running ", "epoll/", "poll/epoll" },
	{ "perf bench", "# Running '", "' benchmark", NULL },
	{ "perf bench", " usecs/op", " ops/sec", NULL },
	{ "will-it-scale", "processes_idle", "threads_idle", SCALE },
	{ "will-it-scale", "testcase:", " total:", SCALE },
	{ "will-it-scale", "warmup", "min:", SCALE },
	{ "will-it-scale", "\naverage:", "\nmin:", SCALE },
	{ "will-it-scale", "will-it-scale.per_", "", SCALE },
};

int foreign_refuse(const char *text, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(outputs); i++) {
		if (!strstr(text, outputs[i].mark) || !strstr(text, outputs[i].other_mark))
			continue;
		if (!outputs[i].arguments)
			return error_set(err,
					 "it is output of %s, which syscost does not read; "
					 "'syscost list' shows what it measures",
					 outputs[i].tool);
		return error_set(err,
				 "it is output of %s, which syscost does not read; for the same "
				 "job, use 'syscost run %s'",
				 outputs[i].tool, outputs[i].arguments);
	}
	return 0;
}
