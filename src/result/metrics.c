#include "result/metrics.h"

#include "result/profiles.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>

#define COUNTER(name, title)                                                \
	{                                                                   \
		name, title, name, .kind = METRIC_COUNTER, .compared = true \
	}

const struct metric metrics[NR_METRICS] = {
	{ .name = "time", .kind = METRIC_TIME },
	{ .name = "waiting", .kind = METRIC_WAITING },
	{ "p50", "p50", "p50_ns", 0.5, METRIC_PERCENTILE, true },
	{ "p90", "p90", "p90_ns", 0.9, METRIC_PERCENTILE, false },
	{ "p99", "p99", "p99_ns", 0.99, METRIC_PERCENTILE, true },
	{ "p99.9", "p99.9", "p999_ns", 0.999, METRIC_PERCENTILE, true },
	COUNTER("cycles", "cycles"),
	COUNTER("instructions", "instructions"),
	COUNTER("branch_misses", "branch misses"),
	COUNTER("dtlb_misses", "dTLB misses"),
	COUNTER("page_faults", "page faults"),
	COUNTER("context_switches", "context switches"),
	{ "getpids", "getpids", "per_getpid", .kind = METRIC_GETPIDS },
	{ "idle", "idle", "idle", .kind = METRIC_SHARING },
	{ "slowest", "slowest", "slowest_ops_per_s", .kind = METRIC_SHARING },
	{ "fastest", "fastest", "fastest_ops_per_s", .kind = METRIC_SHARING },
	{ .name = "instructions", .kind = METRIC_COUNT },
};

const struct metric *const time_metric = &metrics[0], *const waiting_metric = &metrics[1];
const struct metric *const percentiles = &metrics[2];
const struct metric *const getpids_metric = &metrics[NR_METRICS - 5];
const struct metric *const idle_metric = &metrics[NR_METRICS - 4];
const struct metric *const slowest_metric = &metrics[NR_METRICS - 3];
const struct metric *const fastest_metric = &metrics[NR_METRICS - 2];
const struct metric *const count_metric = &metrics[NR_METRICS - 1];

struct bucket latency_bucket_at(const json_t *histogram, size_t index)
{
	const json_t *bucket = json_array_get(histogram, index);

	return (struct bucket){ json_number_at_index(bucket, 0), json_number_at_index(bucket, 1),
				json_number_at_index(bucket, 2) };
}

/* A row's histogram, or a round's, which names buckets of the row's and has its own counts. */
struct histogram {
	const json_t *all, *chosen, *counts;
	size_t length;
	double samples;
};

static struct bucket bucket_at(const struct histogram *histogram, size_t index)
{
	if (!histogram->chosen)
		return latency_bucket_at(histogram->all, index);

	struct bucket bucket = latency_bucket_at(
		histogram->all, (size_t)json_number_at_index(histogram->chosen, index));

	bucket.count = json_number_at_index(histogram->counts, index);
	return bucket;
}

static struct histogram histogram_of(const struct row *row, const struct round *round)
{
	struct histogram histogram = { .all = json_at(row->latency, "histogram") };

	if (round) {
		histogram.chosen = json_at(round->latency, "buckets");
		histogram.counts = json_at(round->latency, "counts");
	}
	histogram.length = json_array_size(round ? histogram.chosen : histogram.all);
	for (size_t i = 0; i < histogram.length; i++)
		histogram.samples += bucket_at(&histogram, i).count;
	return histogram;
}

double row_latency_samples(const struct row *row)
{
	return histogram_of(row, NULL).samples;
}

static double percentile_ns(const struct row *row, const struct round *round, double fraction)
{
	const struct histogram histogram = histogram_of(row, round);
	double left = fraction * histogram.samples;

	if (histogram.samples - left < 1 - 1e-6)
		return NAN;
	for (size_t i = 0; i < histogram.length; i++) {
		const struct bucket at = bucket_at(&histogram, i);

		if (at.count > 0 && left <= at.count + 1e-6)
			return fmin(at.from_ns + (at.to_ns - at.from_ns) * left / at.count,
				    json_number_at(row->latency, "max_ns"));
		left -= at.count;
	}
	return NAN;
}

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
	if (metric->kind == METRIC_FUNCTION)
		return round->nr_batches ? profile_ns(round->profile, metric->key,
						      round_ns_per_op(row, round))
					 : NAN;
	if (round->merged)
		return round->merged[metric - metrics];
	if (metric->kind == METRIC_TIME)
		return round->nr_batches ? round_ns_per_op(row, round) : NAN;
	if (metric->kind == METRIC_GETPIDS)
		return round_per_getpid(row, round);
	if (metric->kind == METRIC_PERCENTILE)
		return percentile_ns(row, round, metric->fraction);
	if (metric->kind == METRIC_SHARING)
		return json_number_at(round->sharing, metric->key);
	return metric->kind == METRIC_COUNTER ? events_per_op(metric->key, round, 1)
					      : round->waiting;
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

static double mean(const double *values, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return count ? sum / (double)count : NAN;
}

double metric_of_row(const struct metric *metric, const struct row *row)
{
	const bool pooled = !row->nr_rounds || !row->rounds[0].merged;
	size_t count;

	if (metric->kind == METRIC_TIME)
		return row->ns_per_op;
	if (metric->kind == METRIC_COUNT)
		return json_number_at(row->count, "instructions");
	if (metric->kind == METRIC_PERCENTILE && pooled)
		return percentile_ns(row, NULL, metric->fraction);
	if (metric->kind == METRIC_COUNTER && pooled)
		return events_per_op(metric->key, row->rounds, row->nr_rounds);

	double *values = metric_values(metric, row, &count);
	/* The kernel tells idle time in ticks, of which a window has few. Their mean is finer. */
	const double middle = metric == idle_metric ? mean(values, count) : median(values, count);

	free(values);
	return middle;
}

double row_waiting(const struct row *row)
{
	return metric_of_row(waiting_metric, row);
}
