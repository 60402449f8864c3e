/* What syscost starts on another machine: a `run` or an `ab` that reports to side/remote/. */
#include "side/remote/remote_run.h"

#include "cli/measure.h"
#include "cli/own.h"
#include "cli/rows.h"
#include "cli/sides.h"
#include "cli/verdict.h"
#include "host/host.h"
#include "report/json.h"
#include "run/scheduler.h"
#include "util/interrupt.h"
#include "worker/agent/settle.h"
#include "worker/scratch.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static void report_progress(const char *line)
{
	printf("\n" REMOTE_RUN_PROGRESS "%s\n", line);
	fflush(stdout);
}

/* Nothing is sent to us, so any event on the input is its end, and that is how we are stopped. */
static void stop_with_input(bool on)
{
	const int flags = fcntl(STDIN_FILENO, F_GETFL);

	fcntl(STDIN_FILENO, F_SETOWN, getpid());
	fcntl(STDIN_FILENO, F_SETSIG, SIGTERM);
	fcntl(STDIN_FILENO, F_SETFL, on ? flags | O_ASYNC : flags & ~O_ASYNC);
	if (on && poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, 0) > 0)
		raise(SIGTERM);
}

static int answer(json_t *value)
{
	printf("\n" REMOTE_RUN_ANSWER "\n");
	json_print_dense(stdout, value);
	json_decref(value);
	return EXIT_DONE;
}

static int check(const struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sides; i++)
		scratch_sweep(plan->sides[i].dir);
	return answer(json_pack("{si so}", "cpus", (int)plan->sides[0].nr_cpus, "host",
				host_describe(NULL)));
}

/* The load average still remembers the boot, and we have seen for ourselves. */
static void note_settling(struct result *result, bool settled)
{
	if (settled)
		notices_remove_from(result->host, NOTICE_LOAD);
	else
		notices_add(&result->notices, "unsettled",
			    "the machine was still busy %d s after it had booted", MOST_SETTLING_S);
}

static int measure(struct measurement *measurement, double quiet_s)
{
	struct document *doc = &measurement->doc;
	struct error err;

	interrupt_catch();
	progress_redirect(report_progress);
	stop_with_input(true);
	await_final_clock();

	const bool settled = await_quiet(quiet_s, report_progress);
	const int ret = schedule_run(&measurement->plan, doc, &err);

	stop_with_input(false);
	if (ret)
		schedule_say_failure(&measurement->plan, &err);
	if (doc->results[0].partial && !document_has_row(doc, ROW_MEASURED))
		return ret == SCHEDULE_REFUSED ? EXIT_USAGE : EXIT_FAILED;
	if (quiet_s > 0)
		note_settling(doc->results, settled);
	return answer(document_json(doc));
}

static int prepare(struct measurement *measurement, const struct args *args, struct error *err)
{
	struct plan *plan = &measurement->plan;
	struct verdict_policy policy;

	if (verdict_parse(args, &policy, err) ||
	    sides_from_args(plan, args, arg_count(args, "compare"), err))
		return -1;
	measurement->doc.threshold = policy.threshold;

	json_t *description = json_loads(arg_value(args, "side") ?: "{}", 0, NULL);
	long all = plan->sides[0].nr_cpus;

	json_object_update(plan->sides[0].description, description);
	json_decref(description);
	if (arg_integer(args, "all", 1, MAX_CPUS, &all, err))
		return -1;
	plan->sides[0].nr_cpus = (unsigned int)all;
	if (measurement_prepare(measurement, args, "core", err))
		return -1;
	return arg_count(args, "rows") ? plan_keep_rows(plan, arg_value(args, "rows"), err) : 0;
}

static int remote_run(const struct args *args)
{
	struct measurement measurement = { 0 };
	double quiet_s = 0;
	struct error err;
	int status;

	if (arg_real(args, "quiet", 0, 1e6, &quiet_s, &err) || prepare(&measurement, args, &err))
		status = exit_with(EXIT_USAGE, &err);
	else if (arg_count(args, "check"))
		status = check(&measurement.plan);
	else
		status = measure(&measurement, quiet_s);
	measurement_free(&measurement);
	return status;
}

static const struct cli_option options[] = {
	{ "check", NULL, "only check the options, sweep, and describe the machine", 0 },
	{ "compare", NULL, "as ab, and not as run", 0 },
	{ "side", "JSON", "more to record about the side", 0 },
	{ "carried", "DIR", "where copies of the commands' programs lie", 0 },
	{ "all", "N", "what --copies all means", 0 },
	{ "rows", "DIGITS", "a 1 for each row to measure, and a 0 for each other", 0 },
	{ "quiet", "SECONDS", "first wait until the machine has been idle for so long", 0 },
	{ 0 },
};

COMMAND(remote_run, .name = "remote-run", .operands = "[PATTERN...]",
	.options = { options, side_options, measure_options, metric_options, round_options,
		     pair_options, budget_options, verdict_options, row_options, command_options,
		     deadline_options },
	.run = remote_run);
