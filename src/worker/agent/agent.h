/*
 * The far end of a side. It lives for one round, starts a fresh worker for each benchmark, passes
 * requests on to it, and owns its deadline and its clean-up. worker/protocol.h has the messages.
 */
#pragma once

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
