/* --bisect: exit statuses as `git bisect run` reads them. */
#include "cli/cli.h"
#include "util/spawn.h"

#include <stdlib.h>

int bisect_check(const struct plan *plan, const struct options *options, struct error *err)
{
	if (!option_given(options, OPT_BISECT))
		return 0;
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

static int judge_rows(const struct comparison *comparison, const struct pick *pick)
{
	const char *bad = rules_of(comparison->metric)->is_worse;
	const struct change *open = NULL;
	bool decided = false;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (!change_decides(change, pick))
			continue;
		decided = true;
		for (size_t j = 0; j <= change->nr_others; j++) {
			const struct change *part = j ? &change->others[j - 1] : change;
			AUTO_FREE char *grounds = change_is_bad(part) ? change_grounds(part) : NULL;

			if (grounds) {
				say("bisect: bad, since %s %s", grounds,
				    rules_of(part->metric)->is_worse);
				return EXIT_FAILED;
			}
		}
		if (!open && !change_is_settled(change))
			open = change;
	}
	if (!decided) {
		say("bisect: every row is a control, or ignored");
		return BISECT_ABORT;
	}
	if (open)
		say("bisect: skip, since %s is %s%s%s", open->name,
		    verdict_name(open->verdict) ?: "", open->verdict && open->reason ? ": " : "",
		    open->reason ?: "");
	else
		say("bisect: good, since nothing %s", bad);
	return open ? BISECT_SKIP : EXIT_DONE;
}

int bisect_status(const struct measurement *measurement, const struct pick *pick)
{
	const struct document *doc = &measurement->doc;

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
	return judge_rows(measurement->view.comparison, pick);
}
