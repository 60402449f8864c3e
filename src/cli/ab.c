#include "cli/bisect.h"
#include "cli/guests.h"
#include "cli/measure.h"
#include "cli/output.h"
#include "cli/rows.h"
#include "cli/sides.h"
#include "cli/verdict.h"
#include "report/document.h"

static int judge(const struct document *doc, const struct verdict_policy *policy)
{
	struct comparison comparison;

	comparison_of_document(&comparison, doc);

	const int status = verdict_exit_status(policy, &comparison);

	comparison_free(&comparison);
	return status;
}

static int ab(const struct args *args)
{
	struct measurement measurement = { 0 };
	struct document *doc = &measurement.doc;
	const bool bisect = arg_count(args, "bisect");
	struct verdict_policy policy;
	enum format format;
	struct error err;
	int status;

	if (output_format(args, &format, &err) || verdict_parse(args, &policy, &err) ||
	    sides_from_args(&measurement.plan, args, true, &err) ||
	    measurement_prepare(&measurement, args, "core", &err) ||
	    (bisect && bisect_check(&measurement.plan, &err))) {
		status = exit_with(EXIT_USAGE, &err);
	} else {
		doc->threshold = policy.threshold;
		status = measurement_run(&measurement);
	}
	if (doc->nr_results) {
		report_warnings(doc);
		report_document(stdout, doc, format);
	}
	if (bisect) {
		status = (int)bisect_judge(&measurement);
	} else if (doc->nr_results) {
		const int verdict = judge(doc, &policy);

		status = status ? status : verdict;
	}
	measurement_free(&measurement);
	return status;
}

COMMAND(ab, .name = "ab", .operands = "[PATTERN...]",
	.summary = "Compare two or more sides that take turns",
	.details = "Compares sides whose workers are alive together and take turns. An\n"
		   "option given once holds for all sides. Repeated options make the sides,\n"
		   "matched by position, and the first is the baseline:\n\n"
		   "  syscost ab --with none --with seccomp-args syscall/getpid\n"
		   "  syscost ab --wrap env --wrap 'unshare -rn' core\n"
		   "  syscost ab --kernel bzImage --append pti=off --append pti=on\n"
		   "  syscost ab --kernel old/bzImage --kernel new/bzImage\n\n"
		   "With none repeated, two identical sides show the noise floor.",
	.order = 20,
	.options = { side_options, guest_options, verdict_options, bisect_options, pair_options,
		     metric_options, measure_options, format_options, row_options,
		     deadline_options },
	.run = ab);
