#include "cli/guests.h"
#include "cli/hosts.h"
#include "cli/measure.h"
#include "cli/output.h"
#include "cli/own.h"
#include "cli/rows.h"
#include "cli/sides.h"
#include "report/document.h"
#include "report/unixbench-format.h"
#include "result/unixbench_tests.h"

static int check_format(const struct plan *plan, enum format format, struct error *err)
{
	for (size_t i = 0; i < plan->nr_rows; i++)
		if (ub_test_named(plan->rows[i].bench->name))
			return 0;
	return format == FORMAT_UNIXBENCH ? error_set(err, UNIXBENCH_NEEDS_ROWS) : 0;
}

static int run(const struct args *args)
{
	struct measurement measurement = { 0 };
	struct document *doc = &measurement.doc;
	enum format format;
	struct error err;
	int status;

	if (output_format(args, &format, &err) || output_check(format, false, &err) ||
	    sides_from_args(&measurement.plan, args, false, &err) ||
	    measurement_prepare(&measurement, args, "core", &err) ||
	    check_format(&measurement.plan, format, &err))
		status = exit_with(EXIT_USAGE, &err);
	else
		status = measurement_run(&measurement);
	if (doc->nr_results) {
		report_warnings(doc);
		report_document(stdout, doc, format);
	}
	measurement_free(&measurement);
	return status;
}

COMMAND(run, .name = "run", .operands = "[PATTERN...]", .summary = "Measure what operations cost",
	.details = "Measures benchmarks. A PATTERN is a name, a group, a glob or a suite:\n"
		   "core (the default), syscalls, extras, sweeps, scale, unixbench,\n"
		   "workloads or all. With --bench or --command, those rows are the default.",
	.order = 10,
	.options = { measure_options, export_options, row_options, bench_options, command_options,
		     round_options, metric_options, side_options, guest_options, host_options,
		     reboot_options, deadline_options },
	.run = run);
