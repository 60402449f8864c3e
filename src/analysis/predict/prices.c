#include "analysis/predict/predict.h"

#include "result/conditions.h"
#include "result/derived.h"
#include "result/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALL_PREFIX "syscall/"

/* With too few values for so small an alpha, their extremes are the best there is. */
static struct estimate widest(struct estimate estimate, const double *values, size_t count)
{
	return isnan(estimate.low) && count > 1 ? ranked_estimate(values, count, 1) : estimate;
}

static void price_paired(struct price *price, bool adaptive, double alpha)
{
	struct estimate (*const estimate)(const double *, size_t, double) =
		adaptive ? running_estimate : median_estimate;
	size_t count;
	AUTO_FREE double *changes_ns = rows_differences_ns(price->row, price->b_row, &count);
	const struct estimate wide = widest(estimate(changes_ns, count, alpha), changes_ns, count);

	price->change_ns = estimate(changes_ns, count, ALPHA);
	price->least_ns = wide.low;
	price->most_ns = wide.high;
}

static struct estimate widest_time(const struct row *row, double alpha)
{
	if (!row->nr_rounds)
		return (struct estimate){ row->ns_per_op, row->low, row->high };

	size_t count;
	AUTO_FREE double *times_ns = metric_values(&metrics[AT_TIME], row, &count);
	const struct estimate time_ns =
		widest(median_estimate(times_ns, count, alpha), times_ns, count);

	return time_ns;
}

static void price_apart(struct price *price, const struct row *b, double alpha)
{
	const struct row *a = price->row;
	const struct estimate a_ns = widest_time(a, alpha), b_ns = widest_time(b, alpha);

	price->change_ns = (struct estimate){ b->ns_per_op - a->ns_per_op, b->low - a->high,
					      b->high - a->low };
	price->least_ns = b_ns.low - a_ns.high;
	price->most_ns = b_ns.high - a_ns.low;
}

const char *price_subject(const struct price *price)
{
	const char *name = price->row->name;

	return text_starts(name, CALL_PREFIX) ? name + strlen(CALL_PREFIX) : NULL;
}

/* A row gives no price, or none with an interval, where the comparison withholds its own. */
static void add_price(struct prices *prices, const struct change *change)
{
	const double alpha = ALPHA / (double)prices->a->nr_rows;
	struct price price = { .row = change->baseline,
			       .b_row = change->row,
			       .change_ns.value = NAN };

	if (rows_differ_in_work(change->baseline, change->row) ||
	    change->obstacle == OBSTACLE_ROW_WORK || change->obstacle == OBSTACLE_CONTENTION) {
		*PUSH(prices->withheld, prices->nr_withheld) = change;
		return;
	}
	if (prices->paired)
		price_paired(&price, change->comparison->adaptive, alpha);
	if (isnan(price.change_ns.value))
		price_apart(&price, change->row, alpha);
	if (change->obstacle)
		prices->unlike = change->reason;
	if (change->obstacle || change->screened)
		price.change_ns.low = price.change_ns.high = NAN;
	calls_parse(&price.calls, price.row->calls ?: price_subject(&price));
	*PUSH(prices->at, prices->count) = price;
}

/* A filter refuses an invalid call, by another path than it lets real ones through. */
static bool may_filter(const struct result *result)
{
	const char *setting = json_text_at(result->side, "with");

	return json_text_at(result->side, "wrap") || (setting && strstr(setting, "seccomp"));
}

static const struct price *choose_entry(const struct prices *prices)
{
	const struct price *invalid = prices_find(prices, "entry/invalid");
	const struct price *getpid = prices_find(prices, "syscall/getpid");

	if (getpid && (may_filter(prices->a) || may_filter(prices->b)))
		return getpid;
	return invalid ? invalid : getpid;
}

int prices_make(struct prices *prices, const struct comparison *comparison, size_t side,
		struct error *err)
{
	*prices = (struct prices){ .a = comparison->results[0],
				   .b = comparison->results[side],
				   .a_label = comparison->labels.at[0],
				   .b_label = comparison->labels.at[side],
				   .paired = comparison->sampling == SAMPLING_PAIRS };
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);

		if (same_tasks(change->tasks, as_copies(1)) && change->obstacle != OBSTACLE_ABSENT)
			add_price(prices, change);
	}
	prices->entry = choose_entry(prices);
	for (size_t i = 0; !prices->entry && i < prices->nr_withheld; i++)
		if (text_lists("syscall/getpid entry/invalid", prices->withheld[i]->name))
			return error_set(err, "%s gives no price, since %s",
					 prices->withheld[i]->name, prices->withheld[i]->reason);
	if (!prices->entry)
		return error_set(err,
				 "both results must have measured entry/invalid or "
				 "syscall/getpid with one copy; run the suites core and syscalls");
	return 0;
}

const struct price *prices_find(const struct prices *prices, const char *row_name)
{
	for (size_t i = 0; i < prices->count; i++)
		if (!strcmp(prices->at[i].row->name, row_name))
			return &prices->at[i];
	return NULL;
}

void prices_free(struct prices *prices)
{
	for (size_t i = 0; i < prices->count; i++)
		calls_free(&prices->at[i].calls);
	free(prices->at);
	free(prices->withheld);
	*prices = (struct prices){ 0 };
}
