/* Starting other programs, never through a shell, and ending them. */
#pragma once

#include "util/cpus.h"
#include "util/words.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Discards what a timed program prints. With /dev/null, grep and tar would skip their work. */
#define OUTPUT_SINK "/dev/zero"

struct spawn {
	char *const *argv; /* argv[0] is looked up in PATH */
	int in, out, err;  /* descriptors for the child's 0, 1 and 2; 0 leaves it ours */
	const int *kept;   /* further descriptors, which stay open under their numbers */
	size_t nr_kept;
	const struct cpus *cpus; /* where it runs from the start, or NULL */
	const char *dir;	 /* its working directory, or NULL */
	bool own_group;	     /* out of reach of Ctrl-C, and spawn_kill() takes its children too */
	bool ignores_ctrl_c; /* for one that has to stay on the terminal */
	int death_signal;    /* sent to it when this process dies, or 0 */
};

/* The child starts with no signal blocked, or ignored unless asked. Returns its pid. */
pid_t spawn_start(const struct spawn *how, struct error *err);
/* Waits until the child has ended, without reaping it. False if the time ran out. */
bool spawn_ended(pid_t pid, int64_t timeout_ns);
/* Likewise, until it has ended or this process is interrupted. */
void spawn_await(pid_t pid);
/* Reaps the child, and returns its wait status. */
int spawn_wait(pid_t pid);
/* Kills the child and the group that it leads, if any; then as spawn_wait(). */
int spawn_kill(pid_t pid);
/* Adds the pids of all this process's children. It finds none without CONFIG_PROC_CHILDREN. */
void children_list(struct words *pids);
/* For a child just forked: asks for the signal when the parent dies, or exits if it has. */
void die_with_parent(pid_t parent, int signal);

/* Ctrl-C, SIGTERM and SIGHUP as a request to stop in good order. */

/* Also ignores SIGPIPE, so that a reader going away is an error like any other. */
void interrupt_catch(void);
bool interrupted(void);
/* Readable once interrupted, for poll(); -1 before interrupt_catch(). */
int interrupt_fd(void);
/* Lets waits go on, for what has to be done before leaving, until there is another interruption. */
void interrupt_rearm(void);
/* Interrupted, and not rearmed since. */
bool interrupt_pending(void);
