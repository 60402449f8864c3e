/* Percentiles from the histogram of a row. */
#include "result/metrics.h"

#include <math.h>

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

double percentile_ns(const struct row *row, const struct round *round, double fraction)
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
