/* An agent's hold on its worker. */
#pragma once

#include "worker/protocol.h"
#include "worker/row.h"

#include <sys/types.h>

struct supervisor {
	const char *program; /* the syscost that the next worker is */
	int watch_fd;	     /* input here means that the scheduler has given up waiting */
	pid_t pid;	     /* 0 without a worker */
	struct channel channel;
	int log;	     /* the stderr of a user's own row; 0 for any other */
	struct words elders; /* children that the agent had before that row, from a wrapper */
	char *dir;
	char *cgroup; /* is made anew for each worker; NULL for none */
	bool uses_files;
	bool cleans_up; /* in a process that outlives the worker */
};

/* Starts a worker in the row's directory, which is made here, and opens the row in it. */
json_t *supervisor_open(struct supervisor *supervisor, const struct placed_row *row,
			int64_t timeout_ns);
/*
 * Gives the worker's reply. One that crashes or runs out of time is reported as failed. After a
 * last reply the worker is ended. NULL means that the wait was interrupted.
 */
json_t *supervisor_ask(struct supervisor *supervisor, json_t *request, int64_t timeout_ns);
/*
 * Ends the worker and all that it started, and removes its files. Returns its wait status. A
 * directory that was never used stays for the next worker, since making one can take a millisecond.
 */
int supervisor_stop(struct supervisor *supervisor);
