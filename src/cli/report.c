#include "cli/history.h"
#include "cli/operands.h"
#include "cli/pick.h"
#include "cli/verdict.h"
#include "plot/page.h"
#include "result/store.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct cli_option options[] = {
	{ "output", "FILE", "the page, named .html; the default is standard output", 'o' },
	{ "threshold", "PERCENT", "for verdicts, as in compare", 0 },
	{ 0 },
};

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

static int save_page(const struct view *view, const struct history_view *history, const char *path,
		     struct error *err)
{
	char *page;
	size_t length;
	FILE *out = xmemstream(&page, &length);

	report_page(out, view, history);
	fclose(out);

	const int ret = replace_file(path, page, length, err);

	free(page);
	return ret;
}

/* Beside a history, the tables have the rows that were picked in it. */
static int choose_rows(struct pick *pick, const struct args *args, const struct sides *sides,
		       const struct history_view *history, struct error *err)
{
	if (!history)
		return refuse_history_options(args, err) ?: pick_from_sides(pick, args, sides, err);
	*pick = (struct pick){ .sort = arg_count(args, "sort") };
	if (history->nr_tracks == history->history->nr_tracks)
		return 0;
	pick->only = json_object();
	for (size_t i = 0; i < history->nr_tracks; i++)
		json_object_set_new_nocheck(pick->only, history->tracks[i]->name, json_null());
	return 0;
}

static int write_page(const struct args *args, const struct words *paths, double threshold,
		      const struct history_view *history)
{
	const char *path = arg_value(args, "output");
	struct sides sides;
	struct view view;
	struct pick pick;
	struct error err;
	int status = EXIT_DONE;

	if (sides_load(&sides, paths, &err))
		return exit_with(EXIT_USAGE, &err);
	if (choose_rows(&pick, args, &sides, history, &err)) {
		sides_free(&sides);
		return exit_with(EXIT_USAGE, &err);
	}
	view_init(&view, &sides, threshold);
	view_pick(&view, &pick);
	if (!path)
		report_page(stdout, &view, history);
	else if (save_page(&view, history, path, &err))
		status = exit_with(EXIT_FAILED, &err);
	view_free(&view);
	pick_free(&pick);
	sides_free(&sides);
	return status;
}

/* Runs merged across a step would give figures that were never true. */
static bool are_repeats(const struct history *history)
{
	return !history->nr_steps && history->nr_runs <= MAX_RESULT_SIDES && !history->nr_left_out;
}

static int write_history(const struct args *args, struct history *history, double threshold)
{
	const struct words last = { &history->runs[history->nr_runs - 1].path, 1 };
	struct history_view view;
	struct error err;
	int status;

	if (history_open(history, &view, args, &err))
		status = exit_with(EXIT_USAGE, &err);
	else
		status = write_page(args, are_repeats(history) ? &args->operands : &last, threshold,
				    &view);
	history_close(history, &view);
	return status;
}

static int report(const struct args *args)
{
	struct verdict_policy policy;
	struct history history = { 0 };
	struct error err;

	if (verdict_parse(args, &policy, &err) || check_output(arg_value(args, "output"), &err))
		return exit_with(EXIT_USAGE, &err);
	/* A directory that is no history may still be a side. */
	if (operands_are_series(args) && history_load(&history, &args->operands, &err) &&
	    args->operands.count > 1)
		return exit_with(EXIT_USAGE, &err);
	if (history.nr_runs > 1)
		return write_history(args, &history, policy.threshold);
	history_free(&history);
	return write_page(args, &args->operands, policy.threshold, NULL);
}

COMMAND(report, .name = "report", .operands = "FILE...",
	.summary = "Write one self-contained HTML page",
	.details = "The page opens with the tally, the rows that moved and any warnings.\n"
		   "Then come the plots that suit the results, their tables and the hosts.\n"
		   "Several results are compared with the first. Without gnuplot it has\n"
		   "everything but the plots. One directory of runs opens with its history.\n"
		   "\n"
		   "  syscost report before/ after/ -o report.html",
	.order = 70, .options = { options, pick_options, history_plot_options, history_options },
	.run = report);
