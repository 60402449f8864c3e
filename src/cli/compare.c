#include "cli/operands.h"
#include "cli/output.h"
#include "cli/verdict.h"
#include "report/comparison.h"
#include "report/notices.h"

static int compare_sides(const struct sides *sides, const struct verdict_policy *policy,
			 enum format format)
{
	struct comparison comparison;
	struct error err;

	if (verdict_check(policy, sides->at[0].result->counted, &err))
		return exit_with(EXIT_USAGE, &err);
	if (sides->count < 2) {
		say("compare needs two results or more, but got only %s", sides->at[0].label);
		return EXIT_USAGE;
	}
	comparison_of(&comparison, sides, policy->threshold);
	report_comparison(stdout, &comparison, format);
	sides_say_notices(sides, &comparison);

	const int status = verdict_exit_status(policy, &comparison);

	comparison_free(&comparison);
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

	const int status = compare_sides(&sides, &policy, format);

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
	.order = 50, .options = { format_options, verdict_options }, .run = compare);
