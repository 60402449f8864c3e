/* The two commands that syscost starts for itself. */
#include "agent/agent.h"
#include "cli/command.h"
#include "worker/scratch.h"
#include "worker/worker.h"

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
	(void)args;
	return worker_serve();
}

COMMAND(worker, .name = "worker", .run = run_worker);
