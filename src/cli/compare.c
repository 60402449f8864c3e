#include "cli/operands.h"
#include "cli/output.h"
#include "cli/pick.h"
#include "cli/verdict.h"
#include "report/comparison.h"
#include "report/document.h"
#include "report/excerpt.h"
#include "report/notices.h"

#include <stdlib.h>
#include <string.h>

/* A side without a label is called by its path, whose directories do not belong in a commit. */
static void drop_directories(struct sides *sides)
{
	struct words labels = { 0 };

	for (const struct saved_side *side = sides->at; side < sides->at + sides->count; side++) {
		const bool is_path = side->is_directory || !side->result->label;

		words_add(&labels, "%s", is_path ? basename(side->label) : side->label);
	}
	labels_make_distinct(&labels);
	for (size_t i = 0; i < sides->count; i++) {
		free(sides->at[i].label);
		sides->at[i].label = xstrdup(labels.at[i]);
	}
	words_free(&labels);
}

static int compare_sides(const struct sides *sides, const struct args *args,
			 const struct verdict_policy *policy, enum format format)
{
	struct excerpt excerpt;
	struct error err;
	struct pick pick;
	struct view view;

	if (verdict_check(policy, sides->at[0].result->counted, &err))
		return exit_with(EXIT_USAGE, &err);
	if (sides->count < 2) {
		say("compare needs two results or more, but got only %s", sides->at[0].label);
		return EXIT_USAGE;
	}
	if (pick_from_sides(&pick, args, sides, &err))
		return exit_with(EXIT_USAGE, &err);
	view_init(&view, sides, policy->threshold);
	view_pick(&view, &pick);
	excerpt_init(&excerpt, &view);
	report_comparison(stdout, &excerpt.comparison, format);
	report_left_out(&view, format);
	sides_say_notices(sides, view.comparison);

	const int status = verdict_exit_status(policy, view.comparison);

	excerpt_free(&excerpt);
	view_free(&view);
	pick_free(&pick);
	return status;
}

static int compare(const struct args *args)
{
	struct verdict_policy policy;
	struct sides sides;
	enum format format;
	struct error err;

	if (output_format(args, &format, &err) || verdict_parse(args, &policy, &err) ||
	    sides_load(&sides, &args->operands, &err))
		return exit_with(EXIT_USAGE, &err);
	if (format == FORMAT_COMMIT)
		drop_directories(&sides);

	const int status = compare_sides(&sides, args, &policy, format);

	sides_free(&sides);
	return status;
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
	.order = 50, .options = { comparison_format_options, pick_options, verdict_options },
	.run = compare);
