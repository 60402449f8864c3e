#include "cli/operands.h"
#include "cli/verdict.h"
#include "report/plot/gnuplot.h"
#include "report/plot/kinds.h"
#include "worker/registry.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct cli_option options[] = {
	{ "output", "FILE",
	  "write .svg, .png, .pdf or .txt; or, with no need for gnuplot, .dat for the data and .gp "
	  "for data and script in one",
	  'o' },
	{ "kind", "KIND",
	  "cost, bars, change, scaling, trend, sweep, latency or mitigations; the default suits "
	  "the files",
	  0 },
	{ "only", "PATTERN", "draw only this name, group, glob or suite; may be repeated", 0 },
	{ "sort", NULL, "put the dearest row first, or in a change plot the one that slowed most",
	  0 },
	{ "threshold", "PERCENT", "for verdicts, as in compare", 0 },
	{ 0 },
};

/* A file can have rows that this build has no benchmark for, so only suites need the registry. */
static bool matches(const char *pattern, const char *name)
{
	const struct bench *bench = registry_find(name);
	const size_t length = strlen(pattern);

	return !strcmp(pattern, name) || !fnmatch(pattern, name, FNM_LEADING_DIR) ||
	       (length && pattern[length - 1] == '/' && !strncmp(pattern, name, length)) ||
	       !strcmp(pattern, "all") || (bench && bench_in_suite(bench, pattern));
}

static int check_pattern(const struct view *view, const char *pattern, struct error *err)
{
	struct words names = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++)
		if (matches(pattern, view->rows[i].name))
			return 0;
	for (size_t i = 0; i < view->nr_rows; i++) {
		words_add(&names, "%s", view->rows[i].name);
		words_add(&names, "%.*s", (int)group_length(view->rows[i].name),
			  view->rows[i].name);
	}

	const char *nearest = words_nearest(&names, pattern);

	if (nearest)
		error_format(err, "no row matches '%s'; did you mean '%s'?", pattern, nearest);
	else
		error_format(err, "no row matches '%s'; 'syscost show' lists the rows", pattern);
	words_free(&names);
	return -1;
}

static int pick_rows(struct view *view, const struct args *args, struct error *err)
{
	const size_t nr_patterns = arg_count(args, "only");
	size_t kept = 0;

	for (size_t i = 0; i < nr_patterns; i++)
		if (check_pattern(view, arg_nth(args, "only", i), err))
			return -1;
	for (size_t row = 0; row < view->nr_rows; row++) {
		bool wanted = !nr_patterns;

		for (size_t i = 0; i < nr_patterns; i++)
			wanted |= matches(arg_nth(args, "only", i), view->rows[row].name);
		if (wanted)
			view->rows[kept++] = view->rows[row];
	}
	view->nr_rows = kept;
	return 0;
}

/* kind is NULL to choose one. */
static int draw(struct view *view, const struct plot_kind *kind, const struct args *args)
{
	struct chart chart = { 0 };
	struct error err;
	int status = EXIT_DONE;

	if (pick_rows(view, args, &err))
		return exit_with(EXIT_USAGE, &err);
	kind = kind ? kind : plot_kind_for(view);
	if (arg_count(args, "sort"))
		view_sort(view, kind == &plot_change);
	if (plot_chart(&chart, kind, view, &err))
		status = exit_with(EXIT_USAGE, &err);
	else if (chart_save(&chart, arg_value(args, "output"), &err))
		status = exit_with(EXIT_FAILED, &err);
	chart_free(&chart);
	return status;
}

/* An imported report is often a .txt, like a plot in text. */
static int check_output(const struct args *args, struct error *err)
{
	const char *path = arg_value(args, "output");
	struct stat out, in;

	for (size_t i = 0; path && i < args->operands.count; i++)
		if (!stat(path, &out) && !stat(args->operands.at[i], &in) &&
		    out.st_dev == in.st_dev && out.st_ino == in.st_ino)
			return error_set(err, "-o would overwrite the input %s", path);
	return chart_check_path(path, err);
}

static int run(const struct args *args)
{
	const char *kind_name = arg_value(args, "kind");
	struct error err;
	const struct plot_kind *kind = kind_name ? plot_kind_named(kind_name, &err) : NULL;
	struct verdict_policy policy;
	struct sides sides;
	struct view view;

	if ((kind_name && !kind) || verdict_parse(args, &policy, &err) ||
	    check_output(args, &err) || sides_load(&sides, &args->operands, &err))
		return exit_with(EXIT_USAGE, &err);
	view_init(&view, &sides, policy.threshold);

	const int status = draw(&view, kind, args);

	view_free(&view);
	sides_free(&sides);
	return status;
}

COMMAND(plot, .name = "plot", .operands = "FILE...", .summary = "Draw results with gnuplot",
	.details = "Draws results, the sides of an ab, directories of repeated runs or\n"
		   "UnixBench reports, captioned with the CPU, kernel and mitigations.\n"
		   "Without -o the picture is text on standard output.\n"
		   "\n"
		   "  syscost plot result.json -o cost.svg\n"
		   "  syscost plot before.json after.json --only syscall -o bars.png",
	.order = 60, .options = { options }, .run = run);
