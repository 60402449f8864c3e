#include "cli/measure.h"

#include "cli/hosts.h"
#include "cli/record.h"
#include "cli/rows.h"
#include "report/json.h"
#include "run/pace.h"
#include "run/scheduler.h"
#include "stats/stats.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/interrupt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_BUDGET_S 604800
#define MAX_BOOTS 100
#define MAX_SEED 0xffffffffL
#define DEFAULT_TIMEOUT_S 10

const struct cli_option measure_options[] = {
	{ "output", "FILE", "save the result; a directory gets a new file", 'o' },
	{ "label", "TEXT", "name the result, or each side", 0 },
	{ "quick", NULL, "fewer and shorter batches, for wider intervals", 0 },
	{ "seed", "N", "for the shuffled order (default: random; recorded)", 0 },
	{ 0 },
};

const struct cli_option deadline_options[] = {
	{ "timeout", "SECONDS", "when a silent worker counts as hung (default 10)", 0 },
	{ 0 },
};

const struct cli_option metric_options[] = {
	{ "latency", NULL, "also time single operations, for percentiles", 0 },
	{ "counters", NULL, "also count cycles, misses, faults and switches", 0 },
	{ "profile", NULL, "also sample the kernel, for the time in each function", 0 },
	{ 0 },
};

const struct cli_option round_options[] = {
	{ "rounds", "N", "fresh processes for each row; an interval takes 6", 0 },
	{ 0 },
};

const struct cli_option pair_options[] = {
	{ "pairs", "N", "how many pairs of fresh processes, or of boots", 0 },
	{ 0 },
};

const struct cli_option budget_options[] = {
	{ "budget", "SECONDS",
	  "end within this time: screen every row, and give the rest to those in doubt", 0 },
	{ 0 },
};

char *name_by_time(void)
{
	struct timespec now;
	char stamp[32];
	struct tm utc;

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &utc));
	return xasprintf("%s.%03ld-%08lx", stamp, now.tv_nsec / NS_PER_MS, rng_fresh() & MAX_SEED);
}

static char *new_file_in(const char *dir)
{
	char *name = name_by_time();
	char *path = xasprintf("%s%s%s.json", dir, dir[strlen(dir) - 1] == '/' ? "" : "/", name);

	free(name);
	return path;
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

static int set_budget(struct plan *plan, const struct args *args, struct error *err)
{
	double budget_s = 0;

	if (arg_real(args, "budget", 1, MAX_BUDGET_S, &budget_s, err))
		return -1;
	if (arg_count(args, "pairs"))
		return error_set(err, "--budget chooses the pairs of each row; give it or --pairs");
	if (plan->latency || plan->counters || plan->profile)
		return error_set(err, "--budget goes by time alone; use --latency, --counters or "
				      "--profile afterwards, on the rows that it finds");
	if (plan->apart)
		return error_set(err,
				 "machines take no turns, so there is no --budget to share out");
	plan_set_budget(plan, (int64_t)(budget_s * NS_PER_S));
	return 0;
}

int measurement_pace(struct measurement *measurement, const struct args *args, struct error *err)
{
	struct plan *plan = &measurement->plan;

	plan_choose_pace(plan, arg_count(args, "quick"));
	if (arg_count(args, "budget"))
		return set_budget(plan, args, err);

	long rounds = (long)plan->pace.rounds;

	if (arg_integer(args, "rounds", 1, MAX_ROUNDS, &rounds, err) ||
	    arg_integer(args, "pairs", 1, MAX_ROUNDS, &rounds, err) ||
	    arg_integer(args, "boots", 2, MAX_BOOTS, &rounds, err))
		return -1;
	if (arg_count(args, "rounds") || arg_count(args, "pairs") || arg_count(args, "boots"))
		plan_fix_rounds(plan, (size_t)rounds);

	const size_t comparisons = plan->counting ? 0 : plan_comparisons(plan, false);

	if (comparisons && plan->pace.rounds < pairs_needed(comparisons))
		return error_set(err,
				 "a 95%% interval for %zu comparison%s takes at least %zu pairs, "
				 "not %ld",
				 comparisons, comparisons > 1 ? "s" : "", pairs_needed(comparisons),
				 rounds);
	return 0;
}

int measurement_prepare(struct measurement *measurement, const struct args *args,
			const char *default_patterns, struct error *err)
{
	struct plan *plan = &measurement->plan;
	long seed = (long)(rng_fresh() & MAX_SEED);
	double timeout_s = DEFAULT_TIMEOUT_S;

	if (rows_from_args(plan, args, default_patterns, err) ||
	    arg_integer(args, "seed", 0, MAX_SEED, &seed, err) ||
	    arg_real(args, "timeout", 0.1, 3600, &timeout_s, err))
		return -1;
	measurement->command = record_command(args, false);
	measurement->local_command = record_command(args, true);
	plan->counters = arg_count(args, "counters");
	plan->latency = arg_count(args, "latency");
	plan->profile = arg_count(args, "profile");
	plan->seed = (uint64_t)seed;
	plan->timeout_ns = (int64_t)(timeout_s * NS_PER_S);
	if (measurement_pace(measurement, args, err) || hosts_check_consent(plan, args, err) ||
	    measurement_choose_output(measurement, hosts_output(args), err))
		return -1;
	if (!arg_count(args, "host"))
		return 0;
	/* Only the other machine knows what --copies all means. */
	plan->nr_rows = 0;
	return hosts_connect(measurement, args, err) ||
			       rows_from_args(plan, args, default_patterns, err) ||
			       measurement_pace(measurement, args, err)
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

static int measure_and_save(struct measurement *measurement)
{
	struct document *doc = &measurement->doc;
	struct error err;

	interrupt_catch();

	const int ret = schedule_run(&measurement->plan, doc, &err);
	const bool partial = doc->results[0].partial;

	for (size_t i = 0; i < doc->nr_results; i++) {
		doc->results[i].command = xstrdup(measurement->command);
		doc->results[i].local_command = measurement->local_command;
	}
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
	measurement->unsaved = measurement->output && document_save(doc, measurement->output, &err);
	if (measurement->unsaved)
		return exit_with(EXIT_FAILED, &err);
	if (measurement->output)
		say("saved %s", measurement->output);
	return partial || document_has_row(doc, ROW_FAILED) ? EXIT_FAILED : EXIT_DONE;
}

int measurement_run(struct measurement *measurement)
{
	return measurement_finish(measurement, measure_and_save(measurement));
}

void measurement_free(struct measurement *measurement)
{
	document_free(&measurement->doc);
	plan_free(&measurement->plan);
	free(measurement->command);
	free(measurement->local_command);
	free(measurement->output);
}
