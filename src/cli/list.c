#include "cli/output.h"
#include "cli/own.h"
#include "report/catalogue.h"
#include "worker/catalogue.h"

static const struct cli_option options[] = {
	{ "coverage", NULL,
	  "go through the kernel's system calls instead: the benchmark for each, or why there is "
	  "none; a PATTERN is then a call's name or a glob",
	  0 },
	{ 0 },
};

static json_t *describe_matches(const struct words *patterns, struct error *err)
{
	struct selection selection = { 0 };
	const int ret = selection_choose(&selection, patterns, "all", err);
	json_t *catalogue = ret ? NULL : catalogue_benchmarks(&selection);

	selection_free(&selection);
	return catalogue;
}

static int run(const struct args *args)
{
	const bool coverage = arg_count(args, "coverage");
	enum format format;
	struct error err;

	if (output_format(args, &format, &err))
		return exit_with(EXIT_USAGE, &err);

	json_t *catalogue = coverage ? catalogue_coverage(&args->operands, &err)
				     : describe_matches(&args->operands, &err);

	if (!catalogue)
		return exit_with(EXIT_USAGE, &err);
	if (format == FORMAT_JSON)
		json_print(stdout, catalogue);
	else if (coverage)
		coverage_print(stdout, catalogue, format);
	else
		benchmarks_print(stdout, catalogue, format);
	json_decref(catalogue);
	return EXIT_DONE;
}

COMMAND(list, .name = "list", .operands = "[PATTERN...]", .order = 28,
	.summary = "List the benchmarks and the system calls that they make",
	.details = "Lists benchmarks: what one operation is, and its system calls. A PATTERN\n"
		   "is a name, a group, a glob or a suite (core, syscalls, extras, sweeps,\n"
		   "scale, unixbench, workloads, all); the default is all. syscall/NAME also\n"
		   "finds the row that times NAME with a partner. The extras are rarely used\n"
		   "calls that take long to measure.",
	.options = { options, bench_options, format_options }, .run = run);
