#include "cli/cli.h"
#include "plot/plot.h"
#include "result/store.h"
#include "util/file.h"

#include <string.h>

/* Insisting on the extension keeps "report -o a.json b.json" from destroying a result. */
static int check_output(const char *path, struct error *err)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	if (!path)
		return isatty(STDOUT_FILENO) ? error_set(err, "name the page: -o report.html") : 0;
	if (!dot || (strcasecmp(dot, ".html") && strcasecmp(dot, ".htm")))
		return error_set(err, "the page's name must end with .html, unlike '%s'", path);
	return check_writable(path, err);
}

static int save_page(const struct blocks *blocks, const char *path, struct error *err)
{
	AUTO_FREE char *page = NULL;
	size_t length;
	FILE *out = xmemstream(&page, &length);

	render_html(out, blocks);
	fclose(out);
	return replace_file(path, page, length, err);
}

/* Beside a history, the tables have the rows that were picked in it. */
static int choose_rows(struct pick *pick, const struct options *options, struct sides *sides,
		       const struct history_view *history, struct error *err)
{
	if (!history)
		return refuse_history_options(options, err)
			       ?: pick_from_sides(pick, options, sides, err);
	*pick = (struct pick){ .sort = option_given(options, OPT_SORT) };
	if (history->nr_tracks == history->history->nr_tracks)
		return 0;
	pick->only = json_object();
	for (size_t i = 0; i < history->nr_tracks; i++)
		json_object_set_new_nocheck(pick->only, history->tracks[i]->name, json_null());
	return 0;
}

static int write_page(const struct options *options, const struct words *paths,
		      const struct history_view *history)
{
	const char *path = option_text(options, OPT_OUTPUT);
	AUTO_BLOCKS page = { 0 }, pictures = { 0 };
	AUTO_SIDES sides = { 0 };
	AUTO_PICK pick = { 0 };
	AUTO_VIEW view = { 0 };
	struct error err;

	if (sides_load(&sides, paths, &err) || choose_rows(&pick, options, &sides, history, &err))
		return exit_with(EXIT_USAGE, &err);
	view_init(&view, &sides, option_number(options, OPT_THRESHOLD));
	view_pick(&view, &pick);
	add_pictures(&pictures, &view, history);
	add_page(&page, &view, history, &pictures);
	if (!path)
		render_html(stdout, &page);
	return path && save_page(&page, path, &err) ? exit_with(EXIT_FAILED, &err) : EXIT_DONE;
}

/* Runs merged across a step would give figures that were never true. */
static bool are_repeats(const struct history *history)
{
	return !history->nr_steps && history->nr_runs <= MAX_RESULT_SIDES && !history->nr_left_out;
}

static int report(const struct options *options)
{
	AUTO_HISTORY history = { 0 };
	AUTO_HISTORY_VIEW view = { 0 };
	struct error err;

	if (check_output(option_text(options, OPT_OUTPUT), &err))
		return exit_with(EXIT_USAGE, &err);
	/* A directory that is no history may still be a side. */
	if (operands_are_series(options) && history_load(&history, &options->operands, &err) &&
	    options->operands.count > 1)
		return exit_with(EXIT_USAGE, &err);
	if (history.nr_runs < 2)
		return write_page(options, &options->operands, NULL);
	if (history_open(&history, &view, options, &err))
		return exit_with(EXIT_USAGE, &err);

	const struct words last = { &history.runs[history.nr_runs - 1].path, 1 };

	return write_page(options, are_repeats(&history) ? &options->operands : &last, &view);
}

COMMAND(report, .name = "report", .operands = "FILE...",
	.summary = "Write one self-contained HTML page",
	.details = "The page opens with the tally, the rows that moved and any warnings.\n"
		   "Then come the plots that suit the results, their tables and the hosts.\n"
		   "Several results are compared with the first. Without gnuplot it has\n"
		   "everything but the plots. One directory of runs opens with its history.\n"
		   "\n"
		   "  syscost report before/ after/ -o report.html",
	.order = 70,
	.options = { OPT_OUTPUT, OPT_THRESHOLD, PICK_OPTIONS, OPT_SERIES, OPT_AGAINST, OPT_RECENT,
		     OPT_ACCEPT },
	.wordings = { { OPT_OUTPUT,
			.help = "the page, named .html; the default is standard output" },
		      { OPT_THRESHOLD, .help = "for verdicts, as in compare" } },
	.run = report);
