/*
 * Copies of a benchmark that run without pause through one shared window. This process only
 * starts them and adds up, and sleeps while they run.
 */
#pragma once

#include "worker/row.h"

struct turns;
struct window;

/* After a failure, here or below, *outcome says why. */
struct window *window_open(const struct placed_row *row, struct outcome *outcome);

struct window_request {
	int64_t settle_ns;   /* from when all are running until the window opens */
	int64_t length_ns;   /* stretched if it would hold only a few operations */
	int64_t patience_ns; /* for a case that has yet to count */
	bool twin;
	bool drain_rcu;
};

/* These give the reply, or NULL. */
json_t *window_measure(struct window *window, const struct window_request *request);
json_t *window_count(struct window *window, const struct turns *turns);
json_t *window_finish(struct window *window);

/*
 * Cases in the form of will-it-scale's, whose tasks loop for ever and advance a counter each. They
 * cannot pause, so every window has tasks of its own, which are killed when it closes.
 */

/* Gives the reply, or NULL and an outcome in the context. */
json_t *endless_measure(const struct placed_row *row, const struct window_request *request,
			struct context *context);

/* For whoever runs such a case otherwise: sets up what new_task() needs. */
int endless_attach(const struct placed_row *row);

/* Such a case may call this to start a partner: a thread if it is one itself, else a process. */
void new_task(void *(*function)(void *), void *argument);
