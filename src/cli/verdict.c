#include "cli/verdict.h"

#include "report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct cli_option verdict_options[] = {
	{ "threshold", "PERCENT", "the smallest change that matters; the default is 1%", 0 },
	{ "fail-on", "slower", "exit with status 1 if any row is slower or newly fails", 0 },
	{ 0 },
};

static int parse_threshold(const char *text, double *threshold, struct error *err)
{
	char *end;
	const double percent = strtod(text, &end);
	const char *rest = end + strspn(end, " ");

	if (end == text || (*rest && strcmp(rest, "%")) || !(percent >= 0 && percent <= 100))
		return error_set(
			err,
			"--threshold takes a percentage from 0 to 100, such as 2 or 0.5%%, "
			"not '%s'",
			text);
	*threshold = percent / 100;
	return 0;
}

int verdict_parse(const struct args *args, struct verdict_policy *policy, struct error *err)
{
	const char *threshold = arg_value(args, "threshold"), *fail_on = arg_value(args, "fail-on");

	*policy = (struct verdict_policy){ .threshold = NAN, .fail_on_slower = fail_on != NULL };
	if (fail_on && strcmp(fail_on, "slower"))
		return error_set(err, "--fail-on takes only 'slower', not '%s'", fail_on);
	return threshold ? parse_threshold(threshold, &policy->threshold, err) : 0;
}

/* A row that no longer works is worse than one that is slower. */
static size_t say_broken(const struct comparison *comparison)
{
	size_t broken = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (!row_has_time(change->baseline) || !change->row ||
		    change->row->status != ROW_FAILED)
			continue;

		char *title = row_title(change->name, change->copies);

		say("--fail-on slower: %s has a time in the baseline, but %s", title,
		    change->reason);
		free(title);
		broken++;
	}
	return broken;
}

int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison)
{
	const size_t slower = comparison_count(comparison, VERDICT_SLOWER);
	const size_t unjudged = comparison_count(comparison, VERDICT_NONE) +
				comparison_count(comparison, VERDICT_DESCRIPTIVE) +
				comparison_count(comparison, VERDICT_INCONCLUSIVE);

	if (!policy->fail_on_slower)
		return EXIT_DONE;

	const size_t broken = say_broken(comparison);

	if (slower)
		say("--fail-on slower: %zu of %zu rows %s slower", slower, comparison->nr_changes,
		    slower == 1 ? "is" : "are");
	if (slower || broken)
		return EXIT_FAILED;
	if (unjudged)
		say_warning(
			"--fail-on slower could not judge %zu of %zu rows: they are descriptive, "
			"inconclusive or not measured",
			unjudged, comparison->nr_changes);
	return EXIT_DONE;
}
