/* A side: a way to start an agent, and the agent while it runs. */
#pragma once

#include "result/result.h"
#include "worker/protocol.h"

#include <pthread.h>
#include <sys/types.h>

struct plan;
struct side;

/* Starts an agent, which the scheduler then talks to. Only start and stop are needed. */
struct launcher {
	/* Sets the side's pid and channel without waiting for the agent. */
	int (*start)(struct side *side, const struct plan *plan, struct error *err);
	/* Ends it, by force if it does not go by itself, and returns its wait status. */
	int (*stop)(struct side *side, bool by_force);
	/* Called with true before each request, and with false after each reply. */
	void (*give_turn)(struct side *side, bool its_turn);
	/* Called after stop if the side broke: mends the message, and sets the last words. */
	void (*explain)(struct side *side, struct error *err);
	/* Undoes what start did besides, even if that failed. */
	void (*release)(struct side *side);
	const char *noun; /* for messages */
};

/* Counts the instructions of an agent's kernel. */
struct count_hooks {
	/* In the first boot: fails unless the counts would be right. */
	int (*prove)(struct side *side, const json_t *host, int64_t timeout_ns, struct error *err);
	/* Before a request for a count, and after its reply. */
	int (*ready)(struct side *side, struct error *err);
	json_t *(*take)(struct side *side, double ops, bool deferred, struct error *err);
	json_t *(*take_shared)(struct side *side); /* of two tasks; NULL if they took no turns */
	/* Of the side itself, whose boots are all derived from it: once they are over. */
	void (*finish)(struct side *side, struct result *result);
};

/* Has all sides measured elsewhere. Only measure is needed. */
struct delegate {
	/* In place of the scheduler's rounds, and of its survey. */
	int (*measure)(const struct plan *plan, struct document *doc, struct error *err);
	int (*survey)(const struct plan *plan, struct document *doc, struct error *err);
	/* Once, when the result is safe or there is none: leaves the machine as it was found. */
	int (*finish)(const struct plan *plan, bool complete, struct error *err);
};

/* All that the scheduler knows of a side. A plan's sides all have a launcher, or a delegate. */
struct side_kind {
	const struct launcher *launcher;
	const struct count_hooks *counting; /* NULL if it times */
	const struct delegate *delegate;
	/* After measuring: checks that the side with this index was what it was asked to be. */
	void (*review)(const struct plan *plan, struct document *doc, size_t index);
	/* Gives a copy of a side its own settings, with further boot arguments. */
	int (*derive)(struct side *copy, const char *append, struct error *err);
	/* Optional: fails as that would, without making a side. */
	int (*can_derive)(const struct side *side, const char *append, struct error *err);
	void (*free_settings)(void *settings);
	int patience; /* how many times the usual deadline it is given */
	bool boots;   /* each start is a new boot, which has to describe itself again */
};

struct side {
	char *label; /* may be NULL where there is only one side */
	const struct side_kind *kind;
	void *settings;	    /* its kind's own */
	const char *kernel; /* as given, or NULL */
	const char *wrap;
	const char *with;
	const char *dir;
	const char *cpus;
	unsigned int
		nr_cpus; /* what --copies all means; for a count, set anew before each derive */
	bool emulated;
	json_t *description;	      /* for the result's "side" */
	json_t *patch;		      /* likewise */
	const struct result *earlier; /* a count of the same rows to go on from, or NULL */

	pthread_mutex_t
		*turn; /* held by the thread that serves it, except while it waits; or NULL */
	pid_t pid;     /* 0 unless running */
	struct channel channel;
	bool answered; /* the agent has been heard from */

	int failure;		 /* how the channel broke, once it has */
	bool kernel_failed;	 /* that was a panic, a hang or a reset */
	struct words last_words; /* the end of the console log by then */
};

/* Puts the side's label, if it has one, before the message. Gives -1. */
int side_blame(const struct side *side, struct error *err);
void side_free(struct side *side);

int side_start(struct side *side, const struct plan *plan, struct error *err);
/*
 * Sends the request, if any, and takes its reference. Gives the reply if it is of this kind or a
 * refusal. Otherwise the side is stopped, and the error says how it broke.
 */
json_t *side_ask(struct side *side, json_t *request, const char *kind, int64_t timeout_ns,
		 struct error *err);
/* Before and after a long wait: lets the threads of other sides run meanwhile. */
void side_yield(const struct side *side, bool waiting);
void side_stop(struct side *side);
