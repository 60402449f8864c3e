/* One benchmark under examination. Functions return 0, or -1 once the examination is over. */
#pragma once

#include "worker/audit/subject.h"
#include "worker/audit/tracees.h"

struct audit {
	const struct bench *bench;
	char *dir;
	struct tracees tracees;
	struct orders *orders;
	int64_t batch_ns; /* how long the last batch took; it decides sizes, never the verdict */
	bool cut_short;	  /* by the limit of a tally, which is no fault */
	struct context verdict; /* only its outcome is used */
};

/* Up to the end of the benchmark's setup, in a new directory below the current one. */
int audit_begin(struct audit *audit, const struct bench *bench, bool see_calls);
/* Prepares, runs and resets. The calls of the timed region go to the tally, if there is one. */
int audit_batch(struct audit *audit, uint64_t n, struct call_tally *tally);
int audit_finish(struct audit *audit);
/* Leaves no process and no file. */
void audit_end(struct audit *audit);

/* Only the first reason is kept. */
#define audit_fail(audit, ...) bench_fail(&(audit)->verdict.public, __VA_ARGS__)
#define audit_skip(audit, ...) bench_skip(&(audit)->verdict.public, __VA_ARGS__)

/* Whether a batch of 2n is allowed and cheap, given that the last one was of n. */
bool audit_can_double(const struct audit *audit, uint64_t n);
/* Whether a single operation is a whole job, too long to repeat in a test. */
bool is_job(const struct bench *bench);

/* Are the system calls of the timed region those that .calls lists, and do they succeed? */
int audit_calls(struct audit *audit, const struct bench *bench);
/* Makes the examination and prints "ok", "skipped" or "FAILED". False for the last. */
bool audit_passes(const struct bench *bench, int (*examine)(struct audit *, const struct bench *));
