/* What syscost starts on another machine: a `run` or an `ab` that reports to side/remote/. */
#include "side/remote/remote_run.h"

#include "cli/cli.h"
#include "host/host.h"
#include "result/store.h"
#include "run/scheduler.h"
#include "util/spawn.h"
#include "worker/agent/agent.h"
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
	return answer(document_json(doc, NULL));
}

static int prepare(struct measurement *measurement, const struct options *options,
		   struct error *err)
{
	struct plan *plan = &measurement->plan;
	AUTO_JSON *description = json_loads(option_text(options, OPT_DESCRIPTION), 0, NULL);

	if (sides_from_options(plan, options, option_given(options, OPT_COMPARE), err))
		return -1;
	json_object_update(plan->sides[0].description, description);
	if (option_given(options, OPT_ALL))
		plan->sides[0].nr_cpus = (unsigned int)option_number(options, OPT_ALL);
	if (measurement_prepare(measurement, options, "core", err))
		return -1;
	return option_given(options, OPT_ROWS)
		       ? plan_keep_rows(plan, option_text(options, OPT_ROWS), err)
		       : 0;
}

static int remote_run(const struct options *options)
{
	AUTO_MEASUREMENT measurement = { .doc.threshold = option_number(options, OPT_THRESHOLD) };
	struct error err;

	if (prepare(&measurement, options, &err))
		return exit_with(EXIT_USAGE, &err);
	if (option_given(options, OPT_CHECK))
		return check(&measurement.plan);
	return measure(&measurement, option_number(options, OPT_QUIET));
}

COMMAND(remote_run, .name = "remote-run", .operands = "[PATTERN...]",
	.options = { OPT_CHECK, OPT_COMPARE, OPT_DESCRIPTION, OPT_CARRIED, OPT_ALL, OPT_ROWS,
		     OPT_QUIET, SIDE_OPTIONS, RESULT_OPTIONS, METRIC_OPTIONS, OPT_ROUNDS, OPT_PAIRS,
		     OPT_BUDGET, OPT_THRESHOLD, OPT_COPIES, OPT_THREADS, OPT_COMMAND, OPT_TIMEOUT },
	.run = remote_run);
