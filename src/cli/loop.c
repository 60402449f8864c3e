#include "cli/measure.h"
#include "cli/own.h"
#include "cli/rows.h"
#include "cli/sides.h"
#include "util/clock.h"
#include "worker/own.h"

#define DEFAULT_SECONDS 10
/* Long batches, so that a profile holds the body and hardly anything else. */
#define BATCH_NS (100 * NS_PER_MS)

static int prepare(struct measurement *measurement, const struct args *args, struct error *err)
{
	struct plan *plan = &measurement->plan;
	double seconds = DEFAULT_SECONDS;

	if (args->operands.count > 1 || (!args->operands.count && !own_at(0)))
		return error_set(err, "loop takes the name of one benchmark; see 'syscost list'");
	if (arg_real(args, "seconds", 0.001, 86400, &seconds, err))
		return -1;
	plan->loop_ns = (int64_t)(seconds * NS_PER_S);
	if (sides_from_args(plan, args, false, err) ||
	    measurement_prepare(measurement, args, NULL, err))
		return -1;
	if (plan->nr_rows != 1)
		return error_set(err,
				 "loop runs one benchmark with one number of tasks, and '%s' "
				 "makes %zu rows",
				 args->operands.count ? args->operands.at[0] : "your own",
				 plan->nr_rows);
	plan->pace = (struct pace){ 1, 1, 1, 1, BATCH_NS, .deferred_ns = BATCH_NS };
	return 0;
}

static int report(const struct row *row)
{
	if (row->status != ROW_MEASURED) {
		say("%s %s: %s", row->name, row_status_name(row->status), row->reason);
		return EXIT_FAILED;
	}
	printf("%s: about %.0f ns an operation on CPU %s\n", row->name, row->ns_per_op, row->cpus);
	say("that is one process, with no interval; 'syscost run' gives a figure to quote");
	return EXIT_DONE;
}

static int loop(const struct args *args)
{
	struct measurement measurement = { 0 };
	struct error err;
	int status = prepare(&measurement, args, &err) ? exit_with(EXIT_USAGE, &err)
						       : measurement_run(&measurement);

	if (measurement.doc.nr_results)
		status = report(&measurement.doc.results[0].rows[0]);
	measurement_free(&measurement);
	return status;
}

static const struct cli_option options[] = {
	{ "seconds", "N", "for how long (default 10)", 0 },
	{ 0 },
};

COMMAND(loop, .name = "loop", .operands = "[NAME]",
	.summary = "Run one benchmark's body for a profiler",
	.details = "Runs the body of one benchmark and little else, as in:\n\n"
		   "  perf record -g syscost loop syscall/getpid --seconds 5",
	.order = 80,
	.options = { options, row_options, bench_options, command_options, side_options,
		     deadline_options },
	.run = loop);
