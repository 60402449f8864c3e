#include "cli/cli.h"
#include "result/unixbench.h"

static int check_format(const struct plan *plan, enum format format, struct error *err)
{
	for (size_t i = 0; i < plan->nr_rows; i++)
		if (ub_test_named(plan->rows[i].bench->name))
			return 0;
	return format == FORMAT_UNIXBENCH ? error_set(err, UNIXBENCH_NEEDS_ROWS) : 0;
}

static int run(const struct options *options)
{
	AUTO_MEASUREMENT measurement = { 0 };
	struct error err;

	if (sides_from_options(&measurement.plan, options, false, &err) ||
	    measurement_prepare(&measurement, options, "core", &err) ||
	    check_format(&measurement.plan, option_format(options), &err))
		return exit_with(EXIT_USAGE, &err);
	return measurement_conclude(&measurement, options, &(struct pick){ 0 },
				    measurement_run(&measurement));
}

COMMAND(run, .name = "run", .operands = "[PATTERN...]", .summary = "Measure what operations cost",
	.details = "Measures benchmarks. A PATTERN is a name, a group, a glob or a suite:\n"
		   "core (the default), syscalls, extras, paths, sweeps, scale, unixbench,\n"
		   "workloads or all. With --bench or --command, those rows are the default.",
	.order = 10,
	.options = { RESULT_OPTIONS, OPT_FORMAT, ROW_OPTIONS, OPT_ROUNDS, METRIC_OPTIONS,
		     SIDE_OPTIONS, GUEST_OPTIONS, HOST_OPTIONS, REBOOT_OPTIONS, OPT_TIMEOUT },
	.formats = TIME_EXPORTS, .takes_patterns = true, .run = run);
