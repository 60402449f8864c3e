#include "cli/cli.h"

static int compare(const struct options *options)
{
	AUTO_SIDES sides = { 0 };
	AUTO_PICK pick = { 0 };
	AUTO_VIEW view = { 0 };
	struct error err;

	if (sides_load(&sides, &options->operands, &err) ||
	    gate_check(options, result_metric(sides.at[0].result), &err) ||
	    (sides.count < 2 &&
	     error_set(&err, "compare needs two results or more, but got only %s",
		       sides.at[0].label)) ||
	    pick_from_sides(&pick, options, &sides, &err))
		return exit_with(EXIT_USAGE, &err);
	if (option_format(options) == FORMAT_COMMIT)
		sides_drop_directories(&sides);
	view_init(&view, &sides, option_number(options, OPT_THRESHOLD));
	if (report_view(stdout, &view, &pick, option_format(options), &err))
		return exit_with(EXIT_USAGE, &err);
	view_say_notices(&view);
	return gate_status(options, view.comparison, &pick);
}

COMMAND(compare, .name = "compare", .operands = "A B [C...]",
	.summary = "Set saved results against the first",
	.details = "Each operand is a result file, - for standard input, or a directory of\n"
		   "repeated runs. Single files cannot tell a change from drift, so their\n"
		   "ratios are descriptive. Directories get verdicts once each holds enough\n"
		   "independent runs: 6 for one row, 9 for 9 rows, 13 for 200. Unless all\n"
		   "have the same kernel and the same boots, each boot counts once.\n"
		   "\n"
		   "Alone, the file of an `ab` gives its verdicts again. A UnixBench report\n"
		   "stands for a result; alone, a text with several runs compares them.",
	.order = 50,
	.options = { OPT_FORMAT, PICK_OPTIONS, COUNT_OPTIONS, OPT_THRESHOLD, OPT_FAIL_ON,
		     OPT_IGNORE },
	.formats = WITH_FORMAT(COMMIT), .run = compare);
