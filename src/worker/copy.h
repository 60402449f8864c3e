/*
 * One copy's part in a shared window, or each of its threads', and the memory that they all share.
 */
#pragma once

#include "worker/window.h"
#include "worker/worker.h"

#include <stdatomic.h>

#define WINDOW_NOT_SET INT64_MAX

/* On lines of its own, so that copies do not slow each other down by counting. */
struct copy_state {
	_Alignas(128) struct sample inside; /* the part of its work that fell inside the window */
	double op_wall_ns;
	struct counters counters;
	struct outcome outcome;
	_Atomic bool gave_up;  /* and the outcome is whole */
	char last_words[8192]; /* its reply to a count or to finishing, as text */
};

struct window_memory {
	struct window_request request;
	struct turns turns;
	bool finishing;
	_Atomic unsigned int commands; /* a futex: how many have been given */
	_Atomic unsigned int reports;
	_Atomic int64_t start_ns, end_ns;
	_Atomic unsigned int past_end; /* how many copies have seen the window close */
	struct copy_state copies[];
};

/*
 * Each task sets up, then serves a window, counts or finishes for each command. It reports when it
 * is set up, when it is running and when it has stopped; the last task to do so writes a byte to
 * done_fd.
 */
__attribute__((noreturn)) void copy_serve(const struct placed_row *row, unsigned int index,
					  struct window_memory *memory, int done_fd);

/* Threads need as many as all their copies together would. */
void allow_all_descriptors(void);

/* The share of a run that lies inside the window, from 0 to 1. */
double share_inside(int64_t start_ns, int64_t end_ns, int64_t window_start_ns,
		    int64_t window_end_ns);
