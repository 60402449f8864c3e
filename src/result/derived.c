#include "result/derived.h"

#include "result/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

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

static double pair_contrast(const struct row *base, const struct row *other, size_t round,
			    double (*contrast)(double base_ns, double other_ns))
{
	const struct round *first = &base->rounds[round], *second = &other->rounds[round];
	const size_t turns = MIN(first->nr_batches, second->nr_batches);

	if (base->deferred || other->deferred)
		return contrast(batch_ns_per_op(base, round_total(first)),
				batch_ns_per_op(other, round_total(second)));

	AUTO_FREE double *values = xcalloc(turns, sizeof(*values));

	for (size_t i = 0; i < turns; i++)
		values[i] = contrast(batch_ns_per_op(base, first->batches[i]),
				     batch_ns_per_op(other, second->batches[i]));

	return median(values, turns);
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
	const struct row *twin = row->twin ? result_find_row(result, row->twin, row->tasks) : NULL;
	size_t count;

	if (!twin || !row_has_time(twin) || !row_has_time(row))
		return (struct estimate){ NAN, NAN, NAN };

	AUTO_FREE double *differences_ns = rows_differences_ns(twin, row, &count);
	const struct estimate estimate = median_estimate(differences_ns, count, ALPHA);

	return estimate;
}

const struct row *row_alone(const struct result *result, const struct row *row)
{
	return result_find_row(result, row->name, one_of(row->tasks))
		       ?: result_find_row(result, row->name, as_copies(1));
}

double row_efficiency(const struct result *result, const struct row *row)
{
	const struct row *lone = row_alone(result, row);

	if (row->tasks.count < 2 || !row_has_time(row) || !row_has_time(lone) ||
	    lone->run != row->run)
		return NAN;
	return lone->ns_per_op / row->ns_per_op;
}

struct estimate row_fairness(const struct row *row)
{
	const double each_per_s = row->ops_per_s / row_tasks(row);
	const double low = metric_of_row(&metrics[AT_SLOWEST], row) / each_per_s;
	const double high = metric_of_row(&metrics[AT_FASTEST], row) / each_per_s;

	/* Medians need not keep their order. */
	return (struct estimate){ 1, low > 1 ? 1 : low, high < 1 ? 1 : high };
}
