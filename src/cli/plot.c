#include "plot/plot.h"
#include "cli/cli.h"

#include <string.h>

/* kind is NULL to choose one. */
static int chart_sides(struct chart *chart, const struct plot_kind *kind,
		       const struct options *options, struct error *err)
{
	AUTO_SIDES sides = { 0 };
	AUTO_PICK pick = { 0 };
	AUTO_VIEW view = { 0 };

	if (refuse_history_options(options, err) || sides_load(&sides, &options->operands, err) ||
	    pick_from_sides(&pick, options, &sides, err))
		return -1;
	view_init(&view, &sides, option_number(options, OPT_THRESHOLD));
	view_pick(&view, &pick);
	return plot_chart(chart, kind ?: plot_kind_for(&view), &view, err);
}

static int chart_history(struct chart *chart, const struct options *options, struct error *err)
{
	AUTO_HISTORY history = { 0 };
	AUTO_HISTORY_VIEW view = { 0 };

	return history_load(&history, &options->operands, err) ||
	       history_open(&history, &view, options, err) || history_chart(chart, &view, err);
}

static int refuse_pictures(const struct words *operands, struct error *err)
{
	for (size_t i = 0; i < operands->count; i++) {
		const char *ending = strrchr(operands->at[i], '.');

		if (text_is(ending, ".svg") || text_is(ending, ".png") || text_is(ending, ".pdf"))
			return error_set(err, "'%s' is no result; the picture's name goes after -o",
					 operands->at[i]);
	}
	return 0;
}

static int run(const struct options *options)
{
	const char *kind_name = option_text(options, OPT_KIND);
	struct error err;
	const struct plot_kind *kind = kind_name ? plot_kind_named(kind_name, &err) : NULL;
	AUTO_CHART chart = { 0 };

	if ((kind_name && !kind) || refuse_pictures(&options->operands, &err) ||
	    chart_check_path(option_text(options, OPT_OUTPUT), &err))
		return exit_with(EXIT_USAGE, &err);

	/* Unless a trend is asked for, a directory is drawn merged. */
	const bool of_history = operands_are_series(options) &&
				(kind ? kind == &plot_trend : options->operands.count > 1);

	if (of_history ? chart_history(&chart, options, &err)
		       : chart_sides(&chart, kind, options, &err))
		return exit_with(EXIT_USAGE, &err);
	return chart_save(&chart, option_text(options, OPT_OUTPUT), &err)
		       ? exit_with(EXIT_FAILED, &err)
		       : EXIT_DONE;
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
	.order = 60,
	.options = { OPT_OUTPUT, OPT_KIND, OPT_THRESHOLD, PICK_OPTIONS, OPT_SERIES, OPT_AGAINST },
	.wordings = { { OPT_OUTPUT,
			.help = "write .svg, .png, .pdf or .txt; or, with no need for gnuplot, "
				".dat for the data and .gp for data and script in one" },
		      { OPT_THRESHOLD, .help = "for verdicts, as in compare" } },
	.run = run);
