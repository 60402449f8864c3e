/* A process and all its descendants under ptrace. */
#pragma once

#include "worker/audit/tally.h"

#include <sys/types.h>

struct tracee {
	pid_t id;
	bool suspended;	  /* by job control */
	bool interrupted; /* its last call may be restarted */
	bool ia32;
	uint64_t number; /* of its last call */
};

struct tracees {
	struct tracee *at;
	size_t count;
	pid_t leader;
	int status;		  /* the leader's, once it has ended */
	bool see_calls;		  /* stop at every system call */
	struct call_tally *tally; /* where calls are counted, if they are */
};

enum stop {
	STOP_NONE,
	STOP_BREAKPOINT,
	STOP_LIMIT, /* the tally is full */
	STOP_ENDED,
	STOP_HUNG,
};

/* Like fork(), but the child is traced. -errno if it cannot be. */
pid_t tracees_fork(struct tracees *tracees);
/* Lets all run until the leader reaches a breakpoint. */
enum stop tracees_run(struct tracees *tracees);
/* Releases the leader from a breakpoint; then as tracees_run(). */
enum stop tracees_resume(struct tracees *tracees);
/* While the leader waits at a breakpoint, lets the others run until they have fallen asleep. */
enum stop tracees_settle(struct tracees *tracees);
void tracees_kill(struct tracees *tracees);
