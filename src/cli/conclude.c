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

int conclude(struct measurement *measurement, const struct args *args,
	     const struct verdict_policy *policy, enum format format, int status)
{
	const struct document *doc = &measurement->doc;

	if (doc->nr_results) {
		report_warnings(doc);
		report_document(stdout, doc, format);
	}
	if (arg_count(args, "bisect")) {
		status = (int)bisect_judge(measurement);
	} else if (doc->nr_results) {
		const int verdict = judge(doc, policy);

		status = status ? status : verdict;
	}
	measurement_free(measurement);
	return status;
}
