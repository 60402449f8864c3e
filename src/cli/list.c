#include "cli/cli.h"
#include "report/report.h"
#include "worker/registry.h"

static json_t *describe_matches(const struct words *patterns, struct error *err)
{
	AUTO_SELECTION selection = { 0 };
	const int ret = selection_choose(&selection, patterns, "all", err);

	return ret ? NULL : catalogue_benchmarks(&selection);
}

static int run(const struct options *options)
{
	const bool coverage = option_given(options, OPT_COVERAGE);
	struct error err;
	AUTO_JSON *catalogue = coverage ? catalogue_coverage(&options->operands, &err)
					: describe_matches(&options->operands, &err);

	if (!catalogue)
		return exit_with(EXIT_USAGE, &err);
	report_print(stdout, coverage ? &coverage_report : &benchmarks_report, catalogue,
		     option_format(options));
	return EXIT_DONE;
}

COMMAND(list, .name = "list", .operands = "[PATTERN...]", .order = 28,
	.summary = "List the benchmarks and the system calls that they make",
	.details = "Lists benchmarks: what one operation is, and its system calls. A PATTERN\n"
		   "is a name, a group, a glob or a suite (core, syscalls, extras, sweeps,\n"
		   "scale, unixbench, workloads, all); the default is all. syscall/NAME also\n"
		   "finds the row that times NAME with a partner. The extras are rarely used\n"
		   "calls that take long to measure.",
	.options = { OPT_COVERAGE, OPT_BENCH, OPT_FORMAT }, .takes_patterns = true, .run = run);
