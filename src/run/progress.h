/* How far a long run has come: one line that is rewritten on a terminal, else a few. */
#pragma once

#include "util/mem.h"

#include <stdbool.h>
#include <stdint.h>

struct progress {
	size_t rounds, steps_per_round, steps_done;
	const char *noun; /* what a round is called */
	int64_t start_ns, shown_ns;
	bool on_terminal;
	bool terminal_only; /* its owner says enough for a log */
};

/* From now on, a line goes to this function every few seconds, and nothing to the terminal. */
void progress_redirect(void (*to)(const char *line));

void progress_start(struct progress *progress, size_t rounds, size_t steps_per_round,
		    const char *noun);
/* Call before each step, never while anything is being timed. */
void progress_step(struct progress *progress, const char *name);
/* In its place, where rows leave as they settle. left_ns is 0 if it is not known. */
void progress_doubt(struct progress *progress, size_t round, size_t nr_open, int64_t left_ns,
		    const char *name);
/* Likewise, for work beyond the steps. */
PRINTF(2) void progress_show(struct progress *progress, const char *format, ...);
void progress_clear(struct progress *progress);

/* A new string: "4:09", or "1:04:09". */
char *clock_text(double seconds);
