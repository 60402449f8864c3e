#include "result/metrics.h"

#include "result/profiles.h"
#include "result/shared.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>

static double events_per_op(const char *key, const struct round *rounds, size_t count)
{
	double events = 0, ops = 0;

	for (size_t i = 0; i < count; i++) {
		if (!isnan(json_number_at(rounds[i].counters, key)) && rounds[i].nr_batches) {
			events += json_number_at(rounds[i].counters, key);
			ops += round_total(&rounds[i]).ops;
		}
	}
	return ops > 0 ? events / ops : NAN;
}

json_t *row_counters_per_op(const struct row *row)
{
	json_t *per_op = NULL, *value;
	const char *key;

	/* By key, since a later release may have counters that this one has not. */
	for (size_t i = 0; i < row->nr_rounds; i++) {
		json_object_foreach(row->rounds[i].counters, key, value) {
			per_op = per_op ?: json_object();
			if (json_is_number(value) && row->rounds[i].nr_batches &&
			    !json_object_get(per_op, key))
				json_set_number(
					per_op, key,
					events_per_op(key, row->rounds + i, row->nr_rounds - i));
		}
	}
	return per_op;
}

double metric_of_round(const struct metric *metric, const struct row *row,
		       const struct round *round)
{
	if (round->merged && metric->kind != METRIC_FUNCTION)
		return round->merged[metric - metrics];
	return metric->of_round ? metric->of_round(metric, row, round) : NAN;
}

double *metric_values(const struct metric *metric, const struct row *row, size_t *count)
{
	double *values = xcalloc(row->nr_rounds + 1, sizeof(*values));

	*count = 0;
	for (size_t i = 0; i < row->nr_rounds; i++) {
		values[*count] = metric_of_round(metric, row, &row->rounds[i]);
		if (!isnan(values[*count]))
			++*count;
	}
	return values;
}

static double median_of_rounds(const struct metric *metric, const struct row *row)
{
	size_t count;
	AUTO_FREE double *values = metric_values(metric, row, &count);

	return median(values, count);
}

double metric_of_row(const struct metric *metric, const struct row *row)
{
	return (metric->of_row ?: median_of_rounds)(metric, row);
}

double row_waiting(const struct row *row)
{
	return metric_of_row(&metrics[AT_WAITING], row);
}

static double round_time(const struct metric *metric, const struct row *row,
			 const struct round *round)
{
	(void)metric;
	return round->nr_batches ? round_ns_per_op(row, round) : NAN;
}

static double row_time(const struct metric *metric, const struct row *row)
{
	(void)metric;
	return row->ns_per_op;
}

static double round_waiting(const struct metric *metric, const struct row *row,
			    const struct round *round)
{
	(void)metric, (void)row;
	return round->waiting;
}

static double round_percentile(const struct metric *metric, const struct row *row,
			       const struct round *round)
{
	return percentile_ns(row, round, metric->fraction);
}

static double row_percentile(const struct metric *metric, const struct row *row)
{
	return row_is_merged(row) ? median_of_rounds(metric, row)
				  : percentile_ns(row, NULL, metric->fraction);
}

static double round_counter(const struct metric *metric, const struct row *row,
			    const struct round *round)
{
	(void)row;
	return events_per_op(metric->key, round, 1);
}

static double row_counter(const struct metric *metric, const struct row *row)
{
	return row_is_merged(row) ? median_of_rounds(metric, row)
				  : events_per_op(metric->key, row->rounds, row->nr_rounds);
}

static double round_getpids(const struct metric *metric, const struct row *row,
			    const struct round *round)
{
	(void)metric;
	return round_per_getpid(row, round);
}

static double round_sharing(const struct metric *metric, const struct row *row,
			    const struct round *round)
{
	(void)row;
	return json_number_at(round->sharing, metric->key);
}

/* The kernel tells idle time in ticks, of which a window has few. Their mean is finer. */
static double row_idle(const struct metric *metric, const struct row *row)
{
	size_t count;
	AUTO_FREE double *values = metric_values(metric, row, &count);
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return count ? sum / (double)count : NAN;
}

static double row_count(const struct metric *metric, const struct row *row)
{
	return json_number_at(row->count, metric->name);
}

static double row_shared_lines(const struct metric *metric, const struct row *row)
{
	(void)metric;
	return json_number_at(row->count, COUNT_SHARED ".lines");
}

static double round_function(const struct metric *metric, const struct row *row,
			     const struct round *round)
{
	return round->nr_batches
		       ? profile_ns(round->profile, metric->key, round_ns_per_op(row, round))
		       : NAN;
}

#define PERCENTILE(name, key, fraction, compared) \
	name, name, key, fraction, METRIC_PERCENTILE, compared, round_percentile, row_percentile
#define COUNTER(name, title) name, title, name, 0, METRIC_COUNTER, true, round_counter, row_counter
#define SHARING(name, key) name, name, key, .kind = METRIC_SHARING, .of_round = round_sharing

const struct metric metrics[NR_METRICS] = {
	[AT_TIME] = { "time", .kind = METRIC_TIME, .of_round = round_time, .of_row = row_time },
	[AT_WAITING] = { "waiting", .kind = METRIC_WAITING, .of_round = round_waiting },
	[AT_P50] = { PERCENTILE("p50", "p50_ns", 0.5, true) },
	[AT_P90] = { PERCENTILE("p90", "p90_ns", 0.9, false) },
	[AT_P99] = { PERCENTILE("p99", "p99_ns", 0.99, true) },
	[AT_P999] = { PERCENTILE("p99.9", "p999_ns", 0.999, true) },
	[AT_CYCLES] = { COUNTER("cycles", "cycles") },
	[AT_INSTRUCTIONS] = { COUNTER("instructions", "instructions") },
	[AT_BRANCH_MISSES] = { COUNTER("branch_misses", "branch misses") },
	[AT_DTLB_MISSES] = { COUNTER("dtlb_misses", "dTLB misses") },
	[AT_PAGE_FAULTS] = { COUNTER("page_faults", "page faults") },
	[AT_CONTEXT_SWITCHES] = { COUNTER("context_switches", "context switches") },
	[AT_GETPIDS] = { "getpids", "getpids", "per_getpid", .kind = METRIC_GETPIDS,
			 .of_round = round_getpids },
	[AT_IDLE] = { SHARING("idle", "idle"), .of_row = row_idle },
	[AT_SLOWEST] = { SHARING("slowest", "slowest_ops_per_s") },
	[AT_FASTEST] = { SHARING("fastest", "fastest_ops_per_s") },
	[AT_COUNT] = { "instructions", .kind = METRIC_COUNT, .of_row = row_count },
	[AT_SHARED_LINES] = { "shared_lines", "shared lines", .kind = METRIC_SHARED_LINES,
			      .compared = true, .of_row = row_shared_lines },
};

const struct metric *result_metric(const struct result *result)
{
	return &metrics[result->counted ? AT_COUNT : AT_TIME];
}

struct metric function_metric(const char *name)
{
	return (struct metric){ .key = name, .kind = METRIC_FUNCTION, .of_round = round_function };
}
