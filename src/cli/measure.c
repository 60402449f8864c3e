#include "cli/cli.h"
#include "report/head.h"
#include "result/store.h"
#include "run/plan.h"
#include "run/scheduler.h"
#include "stats/stats.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *name_by_time(void)
{
	struct timespec now;
	char stamp[32];
	struct tm utc;

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &utc));
	return xasprintf("%s.%03ld-%08lx", stamp, now.tv_nsec / NS_PER_MS,
			 rng_fresh() & UINT32_MAX);
}

static char *new_file_in(const char *dir)
{
	AUTO_FREE char *name = name_by_time();

	return xasprintf("%s%s%s.json", dir, dir[strlen(dir) - 1] == '/' ? "" : "/", name);
}

int measurement_choose_output(struct measurement *measurement, const char *path, struct error *err)
{
	if (!path)
		return 0;
	if (!strcmp(path, "-"))
		return error_set(err, "-o takes a file; for JSON on stdout, use --format json");
	if (*path && path[strlen(path) - 1] == '/' && mkdir(path, 0777) && errno != EEXIST)
		return error_set(err, "cannot make %s: %s", path, strerror(errno));
	measurement->output = is_directory(path) ? new_file_in(path) : xstrdup(path);
	return check_writable(measurement->output, err);
}

static int set_budget(struct plan *plan, const struct options *options, struct error *err)
{
	if (option_given(options, OPT_PAIRS))
		return error_set(err, BUDGET_OR_PAIRS);
	if (plan->latency || plan->counters || plan->profile)
		return error_set(err, "--budget goes by time alone; use --latency, --counters or "
				      "--profile afterwards, on the rows that it finds");
	if (plan->apart)
		return error_set(err,
				 "machines take no turns, so there is no --budget to share out");
	plan_set_budget(plan, (int64_t)(option_number(options, OPT_BUDGET) * NS_PER_S));
	return 0;
}

int measurement_pace(struct measurement *measurement, const struct options *options,
		     struct error *err)
{
	struct plan *plan = &measurement->plan;

	plan_choose_pace(plan, option_given(options, OPT_QUICK));
	if (option_given(options, OPT_BUDGET))
		return set_budget(plan, options, err);

	/* No command has more than one of them. */
	const double rounds =
		fmax(option_number(options, OPT_ROUNDS),
		     fmax(option_number(options, OPT_PAIRS), option_number(options, OPT_BOOTS)));

	if (!isnan(rounds))
		plan_fix_rounds(plan, (size_t)rounds);

	const size_t comparisons = plan->counting ? 0 : plan_comparisons(plan, false);

	if (comparisons && plan->pace.rounds < pairs_needed(comparisons))
		return error_set(err,
				 "a 95%% interval for %zu comparison%s takes at least %zu pairs, "
				 "not %zu",
				 comparisons, comparisons > 1 ? "s" : "", pairs_needed(comparisons),
				 plan->pace.rounds);
	return 0;
}

static json_t *typed_json(const struct options *options, size_t nr_sides)
{
	json_t *sides = json_array();
	AUTO_WORDS rows = { 0 };

	for (size_t i = 0; i < option_given(options, OPT_BENCH); i++)
		words_add_all(&rows, WORDS("--bench", option_nth(options, OPT_BENCH, i)));
	for (size_t i = 0; i < option_given(options, OPT_COMMAND); i++)
		words_add_all(&rows, WORDS("--command", option_nth(options, OPT_COMMAND, i)));
	for (size_t side = 0; side < nr_sides; side++) {
		json_t *own = json_pack("{so}", "rows", json_words(&rows));

		for (enum option_id id = 0; id < NR_OPTIONS; id++)
			if (option_table[id].traits & PER_SIDE)
				json_set_text(own, option_table[id].name,
					      side_text(options, id, side));
		json_array_append_new(sides, own);
	}
	return sides;
}

int measurement_prepare(struct measurement *measurement, const struct options *options,
			const char *default_patterns, struct error *err)
{
	struct plan *plan = &measurement->plan;

	if (rows_from_options(plan, options, default_patterns, err))
		return -1;
	measurement->typed = typed_json(options, plan->nr_sides);
	measurement->command = record_command(options, false);
	measurement->local_command = record_command(options, true);
	plan->counters = option_given(options, OPT_COUNTERS);
	plan->latency = option_given(options, OPT_LATENCY);
	plan->profile = option_given(options, OPT_PROFILE);
	plan->seed = option_given(options, OPT_SEED) ? (uint64_t)option_number(options, OPT_SEED)
						     : rng_fresh() & UINT32_MAX;
	plan->timeout_ns = (int64_t)(option_number(options, OPT_TIMEOUT) * NS_PER_S);
	if (measurement_pace(measurement, options, err) ||
	    hosts_check_consent(plan, options, err) ||
	    measurement_choose_output(measurement, hosts_output(options), err))
		return -1;
	if (!option_given(options, OPT_HOST))
		return 0;
	/* Only the other machine knows what --copies all means. */
	plan->nr_rows = 0;
	return hosts_connect(measurement, options, err) ||
			       rows_from_options(plan, options, default_patterns, err) ||
			       measurement_pace(measurement, options, err)
		       ? -1
		       : 0;
}

int measurement_finish(struct measurement *measurement, int status)
{
	const struct document *doc = &measurement->doc;
	struct error err;

	if (!schedule_finish(&measurement->plan,
			     doc->nr_results && !doc->results[0].partial && !measurement->unsaved,
			     &err))
		return status;
	measurement->unfinished = true;
	return exit_with(EXIT_FAILED, &err);
}

int measurement_save(struct measurement *measurement, struct error *err)
{
	sides_of_document(&measurement->sides, &measurement->doc);
	view_init(&measurement->view, &measurement->sides, NAN);
	measurement->view.command = measurement->local_command;
	measurement->view.typed = measurement->typed;
	return measurement_write(measurement, err);
}

int measurement_write(struct measurement *measurement, struct error *err)
{
	if (!measurement->output)
		return 0;

	AUTO_JSON *findings = findings_json(&measurement->view);

	measurement->unsaved = document_save(&measurement->doc, findings, measurement->output, err);
	return measurement->unsaved ? -1 : 0;
}

static int measure_and_save(struct measurement *measurement)
{
	struct document *doc = &measurement->doc;
	struct error err;

	interrupt_catch();

	const int ret = schedule_run(&measurement->plan, doc, &err);
	const bool partial = doc->results[0].partial;

	for (size_t i = 0; i < doc->nr_results; i++)
		doc->results[i].command = xstrdup(measurement->command);
	if (ret)
		schedule_say_failure(&measurement->plan, &err);
	if (partial && !document_has_row(doc, ROW_MEASURED)) {
		if (interrupted())
			say("interrupted before anything was measured");
		document_free(doc);
		*doc = (struct document){ 0 };
		return ret == SCHEDULE_REFUSED ? EXIT_USAGE : EXIT_FAILED;
	}
	if (partial && interrupted())
		say("interrupted; keeping the rounds that finished");
	if (measurement_save(measurement, &err))
		return exit_with(EXIT_FAILED, &err);
	if (measurement->output)
		say("saved %s", measurement->output);
	return partial ? EXIT_FAILED : EXIT_DONE;
}

int measurement_run(struct measurement *measurement)
{
	return measurement_finish(measurement, measure_and_save(measurement));
}

static bool some_row_failed(const struct document *doc, const struct pick *pick)
{
	for (const struct result *side = doc->results; side < doc->results + doc->nr_results;
	     side++)
		for (const struct row *row = side->rows; row < side->rows + side->nr_rows; row++)
			if (row->status == ROW_FAILED && !json_object_get(pick->ignored, row->name))
				return true;
	return false;
}

int measurement_conclude(struct measurement *measurement, const struct options *options,
			 const struct pick *pick, int status)
{
	struct view *view = &measurement->view;
	struct error err;

	if (view->sides) {
		view_say_notices(view);
		if (report_view(stdout, view, pick, option_format(options), &err))
			status = exit_with(EXIT_FAILED, &err);
	}
	if (option_given(options, OPT_BISECT))
		return bisect_status(measurement, pick);

	const int verdict = view->sides ? gate_status(options, view->comparison, pick) : EXIT_DONE;

	return status ?: some_row_failed(&measurement->doc, pick) ? EXIT_FAILED : verdict;
}

void measurement_free(struct measurement *measurement)
{
	view_free(&measurement->view);
	sides_free(&measurement->sides);
	json_decref(measurement->typed);
	document_free(&measurement->doc);
	plan_free(&measurement->plan);
	free(measurement->command);
	free(measurement->local_command);
	free(measurement->output);
}
