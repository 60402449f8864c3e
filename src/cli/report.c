#include "cli/operands.h"
#include "cli/pick.h"
#include "cli/verdict.h"
#include "report/page.h"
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

static int save_page(const struct view *view, const char *path, struct error *err)
{
	char *page;
	size_t length;
	FILE *out = xmemstream(&page, &length);

	report_page(out, view);
	fclose(out);

	const int ret = replace_file(path, page, length, err);

	free(page);
	return ret;
}

static int report(const struct args *args)
{
	const char *path = arg_value(args, "output");
	struct verdict_policy policy;
	struct sides sides;
	struct view view;
	struct pick pick;
	struct error err;
	int status = EXIT_DONE;

	if (verdict_parse(args, &policy, &err) || check_output(path, &err) ||
	    sides_load(&sides, &args->operands, &err))
		return exit_with(EXIT_USAGE, &err);
	if (pick_from_sides(&pick, args, &sides, &err)) {
		sides_free(&sides);
		return exit_with(EXIT_USAGE, &err);
	}
	view_init(&view, &sides, policy.threshold);
	view_pick(&view, &pick);
	if (!path)
		report_page(stdout, &view);
	else if (save_page(&view, path, &err))
		status = exit_with(EXIT_FAILED, &err);
	view_free(&view);
	pick_free(&pick);
	sides_free(&sides);
	return status;
}

COMMAND(report, .name = "report", .operands = "FILE...",
	.summary = "Write one self-contained HTML page",
	.details = "The page opens with the tally, the rows that moved and any warnings.\n"
		   "Then come the plots that suit the results, their tables and the hosts.\n"
		   "Several results are compared with the first. Without gnuplot it has\n"
		   "everything but the plots.\n"
		   "\n"
		   "  syscost report before/ after/ -o report.html",
	.order = 70, .options = { options, pick_options }, .run = report);
