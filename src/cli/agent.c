/* The two commands that syscost starts for itself. */
#include "worker/agent/agent.h"
#include "cli/command.h"
#include "worker/scratch.h"
#include "worker/worker.h"

#include <limits.h>

static int run_agent(const struct args *args)
{
	const char *dir = arg_value(args, "dir");
	const struct agent_options options = {
		.dir = dir ? dir : DEFAULT_SCRATCH_PARENT,
		.cpus = arg_value(args, "cpu"),
		.with = arg_value(args, "with"),
	};

	return agent_serve(&options);
}

static const struct cli_option options[] = {
	{ "dir", "DIR", "where scratch space goes", 0 },
	{ "cpu", "LIST", "the CPUs to use", 0 },
	{ "with", "SETTING", "a per-process setting", 0 },
	{ 0 },
};

COMMAND(agent, .name = "agent", .options = { options }, .run = run_agent);

static int run_worker(const struct args *args)
{
	struct error err;
	long home = -1;

	return arg_integer(args, "own", 0, INT_MAX, &home, &err) ? exit_with(EXIT_USAGE, &err)
								 : worker_serve((int)home);
}

static const struct cli_option worker_options[] = {
	{ "own", "FD", "the row is the user's own, and this is the user's directory", 0 },
	{ 0 },
};

COMMAND(worker, .name = "worker", .options = { worker_options }, .run = run_worker);
