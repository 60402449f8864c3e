#include "cli/cli.h"
#include "report/report.h"
#include "worker/registry.h"

#include <string.h>

/* False if no row has it in its name or its summary. */
static bool add_mentions(struct words *patterns, const char *word)
{
	const struct selection *all = registry_all();
	const size_t before = patterns->count;

	for (size_t i = 0; *word && i < all->count; i++)
		if (strcasestr(all->at[i]->name, word) || strcasestr(all->at[i]->summary, word))
			words_add(patterns, "%s", all->at[i]->name);
	return patterns->count > before;
}

/* What is no pattern is searched for. */
static json_t *describe_matches(const struct words *operands, struct error *err)
{
	AUTO_SELECTION selection = { 0 };
	AUTO_WORDS patterns = { 0 };

	for (size_t i = 0; i < operands->count; i++) {
		AUTO_SELECTION matched = { 0 };

		if (!selection_add(&matched, operands->at[i], err) ||
		    strchr(operands->at[i], '/') || !add_mentions(&patterns, operands->at[i]))
			words_add(&patterns, "%s", operands->at[i]);
	}
	return selection_choose(&selection, &patterns, "all", err)
		       ? NULL
		       : catalogue_benchmarks(&selection);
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
		   "paths, scale, unixbench, workloads, all); the default is all. Any other\n"
		   "word, such as tcp, is searched for in names and summaries. syscall/NAME\n"
		   "also finds the row that times NAME with a partner. The extras are rarely\n"
		   "used calls that take long to measure.",
	.options = { OPT_COVERAGE, OPT_BENCH, OPT_FORMAT }, .takes_patterns = true, .run = run);
