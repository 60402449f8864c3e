/* The two commands that syscost starts for itself. */
#include "worker/agent/agent.h"
#include "cli/command.h"
#include "worker/worker.h"

static int run_agent(const struct options *options)
{
	return agent_serve(&(struct agent_options){
		.dir = option_text(options, OPT_DIR),
		.cpus = option_text(options, OPT_CPU),
		.with = option_text(options, OPT_WITH),
	});
}

COMMAND(agent, .name = "agent", .options = { OPT_DIR, OPT_CPU, OPT_WITH }, .run = run_agent);

static int run_worker(const struct options *options)
{
	return worker_serve((int)option_number(options, OPT_OWN));
}

COMMAND(worker, .name = "worker", .options = { OPT_OWN }, .run = run_worker);
