#include "cli/conclude.h"

#include "cli/bisect.h"
#include "report/document.h"

static int judge(const struct document *doc, const struct verdict_policy *policy)
{
	struct comparison comparison;

	comparison_of_document(&comparison, doc);

	const int status = verdict_exit_status(policy, &comparison);

	comparison_free(&comparison);
	return status;
}

int conclude(struct measurement *measurement, const struct args *args, struct ending *ending,
	     int status)
{
	const struct document *doc = &measurement->doc;

	if (doc->nr_results) {
		report_warnings(doc);
		report_picked(stdout, doc, &ending->pick, ending->format);
	}
	if (arg_count(args, "bisect")) {
		status = (int)bisect_judge(measurement);
	} else if (doc->nr_results) {
		const int verdict = judge(doc, &ending->policy);

		status = status ? status : verdict;
	}
	pick_free(&ending->pick);
	measurement_free(measurement);
	return status;
}
