/* How far a long run has come, on a terminal only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress {
	size_t rounds, steps_per_round, steps_done;
	const char *noun; /* what a round is called */
	int64_t start_ns, shown_ns;
	bool on_terminal;
};

void progress_start(struct progress *progress, size_t rounds, size_t steps_per_round,
		    const char *noun);
/* Call before each step, never while anything is being timed. */
void progress_step(struct progress *progress, const char *name);
void progress_clear(struct progress *progress);
