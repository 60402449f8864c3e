#include "cli/cli.h"
#include "util/clock.h"
#include "worker/own.h"

/* Long batches, so that a profile holds the body and hardly anything else. */
#define BATCH_NS (100 * NS_PER_MS)

static int prepare(struct measurement *measurement, const struct options *options,
		   struct error *err)
{
	struct plan *plan = &measurement->plan;

	if (options->operands.count > 1 || (!options->operands.count && !own_at(0)))
		return error_set(err, "loop takes the name of one benchmark; see 'syscost list'");
	plan->loop_ns = (int64_t)(option_number(options, OPT_SECONDS) * NS_PER_S);
	if (sides_from_options(plan, options, false, err) ||
	    measurement_prepare(measurement, options, NULL, err))
		return -1;
	if (plan->nr_rows != 1)
		return error_set(err,
				 "loop runs one benchmark with one number of tasks, and '%s' "
				 "makes %zu rows",
				 options->operands.count ? options->operands.at[0] : "your own",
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

static int loop(const struct options *options)
{
	AUTO_MEASUREMENT measurement = { 0 };
	struct error err;

	if (prepare(&measurement, options, &err))
		return exit_with(EXIT_USAGE, &err);

	const int status = measurement_run(&measurement);

	return measurement.doc.nr_results ? report(&measurement.doc.results[0].rows[0]) : status;
}

COMMAND(loop, .name = "loop", .operands = "[NAME]",
	.summary = "Run one benchmark's body for a profiler",
	.details = "Runs the body of one benchmark and little else, as in:\n\n"
		   "  perf record -g syscost loop syscall/getpid --seconds 5",
	.order = 80, .options = { OPT_SECONDS, ROW_OPTIONS, SIDE_OPTIONS, OPT_TIMEOUT },
	.takes_patterns = true, .run = loop);
