#include "cli/bisect.h"

#include "cli/verdict.h"
#include "util/interrupt.h"

#include <stdlib.h>

const struct cli_option bisect_options[] = {
	{ "bisect", NULL,
	  "exit as 'git bisect run' expects: 0 not slower, 1 slower, 125 cannot tell, 128 error",
	  0 },
	{ 0 },
};

int bisect_check(const struct plan *plan, struct error *err)
{
	if (plan->latency || plan->counters)
		return error_set(
			err, "--bisect decides by time alone; leave out --latency and --counters");
	if (plan->nr_sides != 2)
		return error_set(err, "--bisect compares one side with the baseline, not %zu",
				 plan->nr_sides - 1);
	for (size_t i = 0; i < plan->nr_rows; i++)
		if (!(plan->rows[i].bench->flags & BENCH_CONTROL))
			return 0;
	return error_set(err, "--bisect needs a benchmark that is not a control");
}

static enum bisect_status judge_rows(const struct comparison *comparison)
{
	const char *bad = comparison->metric == count_metric ? "does more work" : "is slower";
	const struct change *open = NULL;
	size_t nr_open = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (change_is_of_control(change))
			continue;
		if (verdict_is_bad(change)) {
			char *grounds = verdict_grounds(change, comparison);

			say("bisect: bad, since %s %s", grounds, bad);
			free(grounds);
			return BISECT_BAD;
		}
		if (!change_is_settled(change) && !nr_open++)
			open = change;
	}
	if (open)
		say("bisect: skip, since %s is %s%s%s", open->name,
		    verdict_name(open->verdict) ?: "", open->verdict && open->reason ? ": " : "",
		    open->reason ?: "");
	else
		say("bisect: good, since nothing %s", bad);
	return open ? BISECT_SKIP : BISECT_GOOD;
}

enum bisect_status bisect_judge(const struct measurement *measurement)
{
	const struct document *doc = &measurement->doc;
	struct comparison comparison;

	if (interrupted() || measurement->unsaved || measurement->unfinished)
		return BISECT_ABORT;
	for (size_t i = 0; i < measurement->plan.nr_sides; i++) {
		if (measurement->plan.sides[i].kernel_failed) {
			say("bisect: skip, since a kernel did not boot or did not last");
			return BISECT_SKIP;
		}
	}
	if (!doc->nr_results || doc->results[0].partial)
		return BISECT_ABORT;
	comparison_of_document(&comparison, doc);

	const enum bisect_status status = judge_rows(&comparison);

	comparison_free(&comparison);
	return status;
}
