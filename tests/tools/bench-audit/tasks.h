/* A process and all its descendants under ptrace. */
#pragma once

#include "tally.h"

#include <sys/types.h>

struct task {
	pid_t id;
	bool suspended;	  /* by job control */
	bool interrupted; /* its last call may be restarted */
	bool ia32;
	uint64_t number; /* of its last call */
};

struct tasks {
	struct task *at;
	size_t count;
	pid_t leader;
	int status;	     /* the leader's, once it has ended */
	bool see_calls;	     /* stop at every system call */
	struct tally *tally; /* where calls are counted, if they are */
};

enum stop {
	STOP_NONE,
	STOP_BREAKPOINT,
	STOP_LIMIT, /* the tally is full */
	STOP_ENDED,
	STOP_HUNG,
};

/* Like fork(), but the child is traced. -errno if it cannot be. */
pid_t tasks_fork(struct tasks *tasks);
/*
 * Lets all run until the leader reaches a breakpoint and the others have fallen asleep, so that
 * each call of a partner is on the right side of it.
 */
enum stop tasks_run(struct tasks *tasks);
/* Releases the leader from a breakpoint; then as tasks_run(). */
enum stop tasks_resume(struct tasks *tasks);
void tasks_kill(struct tasks *tasks);
