#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const struct percentile percentiles[NR_PERCENTILES] = {
	{ "p50", "p50_ns", 0.5 },
	{ "p90", "p90_ns", 0.9 },
	{ "p99", "p99_ns", 0.99 },
	{ "p99.9", "p999_ns", 0.999 },
};

double row_rate(const struct row *row)
{
	return row->unit && row->work > 0 ? row->ops_per_s * row->work : NAN;
}

double row_ns_per_part(const struct row *row)
{
	return row->part && row->parts && !notices_have(&row->notices, NOTICE_PARTS)
		       ? row->ns_per_op / row->parts
		       : NAN;
}

double row_tsc_ticks(const struct row *row)
{
	return row->tsc_ghz > 0 ? row->ns_per_op * row->tsc_ghz : NAN;
}

static void add_to(json_t *sums, const char *key, double more)
{
	json_set_number(sums, key, json_number_value(json_object_get(sums, key)) + more);
}

json_t *row_counters_per_op(const struct row *row)
{
	json_t *totals = json_object(), *ops = json_object(), *per_op = NULL, *value;
	const char *key;

	for (size_t i = 0; i < row->nr_rounds; i++) {
		const double round_ops = round_total(&row->rounds[i]).ops;

		json_object_foreach(row->rounds[i].counters, key, value) {
			if (json_is_number(value) && round_ops > 0) {
				add_to(totals, key, json_number_value(value));
				add_to(ops, key, round_ops);
			}
		}
	}
	json_object_foreach(totals, key, value) {
		per_op = per_op ? per_op : json_object();
		json_set_number(per_op, key,
				json_number_value(value) /
					json_number_value(json_object_get(ops, key)));
	}
	json_decref(totals);
	json_decref(ops);
	return per_op;
}

struct bucket latency_bucket_at(const json_t *histogram, size_t index)
{
	const json_t *bucket = json_array_get(histogram, index);

	return (struct bucket){ json_number_value(json_array_get(bucket, 0)),
				json_number_value(json_array_get(bucket, 1)),
				json_number_value(json_array_get(bucket, 2)) };
}

double row_latency_samples(const struct row *row)
{
	const json_t *histogram = json_at(row->latency, "histogram");
	double samples = 0;

	for (size_t i = 0; i < json_array_size(histogram); i++)
		samples += latency_bucket_at(histogram, i).count;
	return samples;
}

double row_latency_ns(const struct row *row, double fraction)
{
	const json_t *histogram = json_at(row->latency, "histogram");
	const double samples = row_latency_samples(row);
	double left = fraction * samples;

	if (samples - left < 1 - 1e-6)
		return NAN;
	for (size_t i = 0; i < json_array_size(histogram); i++) {
		const struct bucket at = latency_bucket_at(histogram, i);

		if (at.count > 0 && left <= at.count + 1e-6)
			return fmin(at.from_ns + (at.to_ns - at.from_ns) * left / at.count,
				    json_number_at(row->latency, "max_ns"));
		left -= at.count;
	}
	return NAN;
}

static double pair_contrast(const struct row *base, const struct row *other, size_t round,
			    double (*contrast)(double base_ns, double other_ns))
{
	const struct round *first = &base->rounds[round], *second = &other->rounds[round];
	const size_t turns = MIN(first->nr_batches, second->nr_batches);

	if (base->deferred || other->deferred)
		return contrast(batch_ns_per_op(base, round_total(first)),
				batch_ns_per_op(other, round_total(second)));

	double *values = xcalloc(turns, sizeof(*values));

	for (size_t i = 0; i < turns; i++)
		values[i] = contrast(batch_ns_per_op(base, first->batches[i]),
				     batch_ns_per_op(other, second->batches[i]));

	const double middle = median(values, turns);

	free(values);
	return middle;
}

double *rows_contrast(const struct row *base, const struct row *other,
		      double (*contrast)(double base_ns, double other_ns), size_t *count)
{
	const size_t nr_rounds = MIN(base->nr_rounds, other->nr_rounds);
	double *values = xcalloc(nr_rounds, sizeof(*values));

	*count = 0;
	for (size_t i = 0; i < nr_rounds; i++)
		if (base->rounds[i].nr_batches && other->rounds[i].nr_batches)
			values[(*count)++] = pair_contrast(base, other, i, contrast);
	return values;
}

static double difference(double base_ns, double other_ns)
{
	return other_ns - base_ns;
}

double *rows_differences_ns(const struct row *base, const struct row *other, size_t *count)
{
	return rows_contrast(base, other, difference, count);
}

struct estimate row_twin_difference_ns(const struct result *result, const struct row *row)
{
	const struct row *twin = row->twin ? result_find_row(result, row->twin, row->copies) : NULL;
	size_t count;

	if (!twin || !row_has_time(twin) || !row_has_time(row))
		return (struct estimate){ NAN, NAN, NAN };

	double *differences_ns = rows_differences_ns(twin, row, &count);
	const struct estimate estimate = median_estimate(differences_ns, count, ALPHA);

	free(differences_ns);
	return estimate;
}
