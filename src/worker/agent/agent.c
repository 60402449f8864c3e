#include "worker/agent/agent.h"

#include "host/host.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"
#include "worker/agent/cgroup.h"
#include "worker/agent/setting.h"
#include "worker/agent/supervisor.h"
#include "worker/agent/watch.h"
#include "worker/scratch.h"
#include "worker/worker.h"

#include <gnu/libc-version.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_TIMEOUT_NS (1000000 * NS_PER_S)

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* The linker defines it unless the program is static. */
extern char _DYNAMIC[] __attribute__((weak));

struct agent {
	const struct agent_options *options;
	const char *program; /* syscost itself */
	struct channel channel;
	struct supervisor supervisor;
	struct watch watch;
	struct reference reference;
	struct symbols symbols;
	struct scratch scratch;
	struct error no_scratch;
	struct cpus allowed;
	struct topology topology;
	unsigned int nr_rows;
};

static int choose_cpus(struct agent *agent, struct error *err)
{
	if (cpus_choose(&agent->allowed, agent->options->cpus, err))
		return -1;
	topology_read(&agent->topology, "", &agent->allowed);
	/* Workers then start where they will run, with their memory on that node. */
	cpus_pin(0, agent->topology.order[0]);
	return 0;
}

static int apply_setting(struct agent *agent, struct error *err)
{
	const char *with = agent->options->with;

	if (!text_is(with, "cgroup"))
		return with ? setting_apply(with, err) : 0;
	agent->supervisor.cgroup = cgroup_choose(err);
	return agent->supervisor.cgroup ? 0 : -1;
}

static void describe(const struct agent *agent, json_t *reply)
{
	json_object_set_new(reply, "host", host_describe(NULL));
	json_object_set_new(reply, "tool",
			    json_pack("{ss ss ss+ sb}", "version", SYSCOST_VERSION, "compiler",
				      COMPILER, "libc", "glibc ", gnu_get_libc_version(), "static",
				      !_DYNAMIC));
	if (agent->scratch.path)
		json_object_set_new(reply, "filesystem",
				    host_filesystem(NULL, agent->scratch.path));
	if (agent->options->disk_driver && json_at(reply, "filesystem"))
		json_set_text(json_at(reply, "filesystem"), "driver", agent->options->disk_driver);
	if (agent->options->no_disk && json_at(reply, "filesystem"))
		json_set_text(json_at(reply, "filesystem"), "no_disk", agent->options->no_disk);
}

static json_t *hello(struct agent *agent, const json_t *request)
{
	json_t *reply = REPLY(WIRE_HELLO, "so", "inherited", settings_in_force());
	struct error err;

	if (agent->options->refusal) {
		json_decref(reply);
		return message_refusal(false, "%s", agent->options->refusal);
	}
	scratch_sweep(agent->options->dir);
	scratch_create(&agent->scratch, agent->options->dir, &agent->no_scratch);
	/* First, so that neither our pinning nor our setting is reported as a disturbance. */
	if (json_true_at(request, "describe"))
		describe(agent, reply);
	if (!choose_cpus(agent, &err) && !apply_setting(agent, &err)) {
		json_set_number(reply, "cpu", agent->topology.order[0]);
		return reply;
	}
	json_decref(reply);
	return message_refusal(false, "%s", err.text);
}

static json_t *start_row(struct agent *agent, const struct placed_row *row, int64_t timeout_ns)
{
	const unsigned int flags = row->bench->flags;
	const struct cpus used = placed_row_cpus(row);

	agent->supervisor.program = agent->options->worker && !own_is_linked(row->bench)
					    ? agent->options->worker
					    : agent->program;
	watch_start(&agent->watch, &used,
		    (flags & BENCH_REMOTE) && !(flags & BENCH_FILES) && !row->window);
	watch_turn(&agent->watch, true);

	json_t *reply = supervisor_open(&agent->supervisor, row, timeout_ns);
	char *list = cpus_format(&used);

	watch_turn(&agent->watch, false);
	json_set_text(reply, "cpus", list);
	json_set_number(reply, "nr_cpus", cpus_count(&row->allowed));
	free(list);
	return reply;
}

static json_t *pass_on(struct agent *agent, json_t *request, int64_t timeout_ns)
{
	const int64_t length_ns = message_count(request, "reference_ns", NS_PER_S);
	const double getpid_ns = length_ns ? reference_ns(&agent->reference, length_ns) : NAN;

	watch_turn(&agent->watch, true);

	json_t *reply = supervisor_ask(&agent->supervisor, request, timeout_ns);

	watch_turn(&agent->watch, false);
	if (length_ns && reply_is(reply, WIRE_BATCH))
		json_set_number(reply, "getpid_ns", getpid_ns);
	if (reply_is(reply, WIRE_CLOSED))
		watch_finish(&agent->watch, reply);
	if (reply_is(reply, WIRE_PROFILE))
		name_samples(&agent->symbols, reply);
	return reply;
}

/* Fails with the reason if this side cannot run the row. */
static int place(struct agent *agent, struct placed_row *row, struct error *err)
{
	const unsigned int flags = row->bench->flags;

	if (row->tasks.threaded && !row->bench->threads)
		return error_set(err, "it cannot run as threads, which share their variables, "
				      "signals and children; --copies works");
	if ((flags & BENCH_ENDLESS) && !row->window && !row->counting)
		return error_set(err,
				 "its loop never ends, so single operations cannot be told apart");
	if (row->counting && row->tasks.count > agent->topology.count)
		return error_set(err, "the kernel uses only one CPU; the second takes CONFIG_SMP "
				      "and CONFIG_ACPI");
	if ((flags & BENCH_FILES) && !agent->scratch.path)
		return error_set(err, "%s", agent->no_scratch.text);
	if (row->tasks.count > agent->topology.count && pauses_in_window(row->bench))
		return error_set(err, "it has untimed steps, so each task needs a CPU of its own");
	row->allowed = agent->allowed;
	row->seats = xcalloc(row->tasks.count, sizeof(*row->seats));
	/* All names have one length, so that no row's cost depends on its place in the order. */
	if (agent->scratch.path)
		row->dir = xasprintf("%s/%05u", agent->scratch.path, agent->nr_rows++);
	return topology_seat(&agent->topology, row->tasks.count, flags & BENCH_TWO_CPUS, row->seats,
			     err);
}

static json_t *open_row(struct agent *agent, const json_t *request, int64_t timeout_ns)
{
	struct placed_row row = {
		.bench = bench_from_message(request),
		.tasks = { (unsigned int)message_count(request, "copies", MAX_COPIES),
			   json_true_at(request, "threaded") },
		.nr_counters = (size_t)message_count(request, "counters", NR_COUNTERS),
		.window = json_true_at(request, "window"),
		.counting = json_true_at(request, "counting"),
	};
	struct error err;

	if (!row.bench || !row.tasks.count)
		return message_refusal(true, "this side's syscost has no such benchmark");

	json_t *reply = place(agent, &row, &err) ? message_refusal(true, "%s", err.text)
						 : start_row(agent, &row, timeout_ns);

	placed_row_free(&row);
	return reply;
}

static json_t *answer(struct agent *agent, json_t *request)
{
	const int64_t timeout_ns = message_count(request, "timeout_ns", MAX_TIMEOUT_NS);

	if (agent->supervisor.pid)
		return pass_on(agent, request, timeout_ns);
	if (agent->topology.count && request_is(request, WIRE_OPEN))
		return open_row(agent, request, timeout_ns);
	if (agent->topology.count && request_is(request, WIRE_PROVE))
		return proof_carry_out(request);
	if (!agent->topology.count && !agent->scratch.path && request_is(request, WIRE_HELLO))
		return hello(agent, request);
	return message_refusal(false, "the agent did not expect this request");
}

int agent_serve(const struct agent_options *options)
{
	char *program = own_path();
	struct agent agent = {
		.options = options,
		.channel = { .in = STDIN_FILENO, .out = STDOUT_FILENO },
		.program = program ? program : "/proc/self/exe",
		.supervisor = { .watch_fd = STDIN_FILENO },
		.scratch = { .lock_fd = -1 },
	};
	json_t *reply = REPLY(WIRE_READY, "si", "protocol", PROTOCOL_VERSION);
	json_t *request;
	struct error err;

	interrupt_catch();
	while (reply && !channel_send(&agent.channel, reply) &&
	       !channel_receive(&agent.channel, &request, NO_TIMEOUT, -1, &err)) {
		reply = answer(&agent, request);
		json_decref(request);
	}
	supervisor_stop(&agent.supervisor);
	free(agent.supervisor.dir);
	scratch_destroy(&agent.scratch);
	free(agent.supervisor.cgroup);
	topology_free(&agent.topology);
	symbols_free(&agent.symbols);
	reference_free(&agent.reference);
	channel_close(&agent.channel);
	free(program);
	return EXIT_SUCCESS;
}
