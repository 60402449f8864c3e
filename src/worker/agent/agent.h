/*
 * The far end of a side. It lives for one round, starts a fresh worker for each benchmark, passes
 * requests on to it, and owns its deadline and its clean-up. worker/protocol.h has the messages.
 */
#pragma once

#include "host/symbols.h"
#include "util/json.h"
#include "util/words.h"
#include "worker/context.h"

#include <stdbool.h>

struct agent_options {
	const char *dir;	 /* where scratch space goes */
	const char *no_disk;	 /* why a guest's scratch space is in memory, or NULL */
	const char *disk_driver; /* of a guest's scratch disk, or NULL */
	const char *refusal;	 /* why a guest is not as it was asked to be, or NULL */
	const char *worker;	 /* another syscost for all rows but those of --bench, or NULL */
	const char *cpus;	 /* NULL for all that are allowed */
	const char *with;	 /* NULL for none */
};

/* Serves stdin and stdout until the stream ends. Returns an exit status. */
int agent_serve(const struct agent_options *options);

/* Waiting for a machine that has just booted. */

#define MOST_SETTLING_S 120

/* The kernel refines the TSC's frequency a second into the boot, and changes clocks to do so. */
void await_final_clock(void);
/*
 * Until the CPUs have been all but idle for so long. False if they never were. Calls back each
 * second.
 */
bool await_quiet(double quiet_s, void (*still_waiting)(const char *line));

/*
 * getpid, timed before each batch of a row. The agent does it, on the first CPU of its workers,
 * since a benchmark may change what calls cost in its own process.
 */

struct reference {
	struct context context;
	double op_ns; /* that batches are sized by; 0 before the first */
};

/* The time of one call, from a batch of about this length. NAN if the call is refused. */
double reference_ns(struct reference *reference, int64_t length_ns);
void reference_free(struct reference *reference);

/* Kernel addresses mean nothing beyond this boot, so a profile leaves the agent with names. */

/* Moves a worker's "addresses" into its "samples", or says why not. Reads the symbols if empty. */
void name_samples(struct symbols *symbols, json_t *reply);

/* Processes that have left their worker's group, and have become the agent's children. */

/* After that long, kills and reaps all children but those, and then their orphans in turn. */
void strays_end(const struct words *spared, int64_t grace_ns);
