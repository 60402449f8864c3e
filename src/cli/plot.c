#include "cli/history.h"
#include "cli/operands.h"
#include "cli/pick.h"
#include "cli/verdict.h"
#include "plot/gnuplot.h"
#include "plot/history.h"
#include "plot/kinds.h"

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
	{ "threshold", "PERCENT", "for verdicts, as in compare", 0 },
	{ 0 },
};

/* kind is NULL to choose one. */
static int draw(struct view *view, const struct plot_kind *kind, const struct args *args)
{
	struct chart chart = { 0 };
	struct pick pick;
	struct error err;
	int status = EXIT_DONE;

	if (pick_from_sides(&pick, args, view->sides, &err))
		return exit_with(EXIT_USAGE, &err);
	view_pick(view, &pick);
	kind = kind ? kind : plot_kind_for(view);
	if (plot_chart(&chart, kind, view, &err))
		status = exit_with(EXIT_USAGE, &err);
	else if (chart_save(&chart, arg_value(args, "output"), &err))
		status = exit_with(EXIT_FAILED, &err);
	chart_free(&chart);
	pick_free(&pick);
	return status;
}

static int draw_history(const struct args *args)
{
	struct chart chart = { 0 };
	struct history history;
	struct history_view view;
	struct error err;
	int status = EXIT_DONE;

	if (history_load(&history, &args->operands, &err))
		return exit_with(EXIT_USAGE, &err);
	if (history_open(&history, &view, args, &err) || history_chart(&chart, &view, &err))
		status = exit_with(EXIT_USAGE, &err);
	else if (chart_save(&chart, arg_value(args, "output"), &err))
		status = exit_with(EXIT_FAILED, &err);
	chart_free(&chart);
	history_close(&history, &view);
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

	if ((kind_name && !kind) || verdict_parse(args, &policy, &err) || check_output(args, &err))
		return exit_with(EXIT_USAGE, &err);
	/* Unless a trend is asked for, a directory is drawn merged. */
	if (operands_are_series(args) && (kind ? kind == &plot_trend : args->operands.count > 1))
		return draw_history(args);
	if (refuse_history_options(args, &err) || sides_load(&sides, &args->operands, &err))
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
		   "Without -o the picture is text on standard output. Of many rows it\n"
		   "draws a page, with those that moved first; --top all draws them all.\n"
		   "\n"
		   "  syscost plot result.json -o cost.svg\n"
		   "  syscost plot before.json after.json --only syscall -o bars.png\n"
		   "  syscost plot nightly/ --kind trend -o trend.svg",
	.order = 60, .options = { options, pick_options, history_plot_options }, .run = run);
