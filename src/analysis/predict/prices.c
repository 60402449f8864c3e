#include "analysis/predict/prices.h"

#include "result/conditions.h"
#include "result/derived.h"
#include "result/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALL_PREFIX "syscall/"

/* With too few values for so small an alpha, their extremes are the best there is. */
static struct estimate widest(const double *values, size_t count, double alpha)
{
	const struct estimate estimate = median_estimate(values, count, alpha);

	return isnan(estimate.low) && count > 1 ? ranked_estimate(values, count, 1) : estimate;
}

static void price_paired(struct price *price, const struct row *b, double alpha)
{
	size_t count;
	double *changes_ns = rows_differences_ns(price->row, b, &count);
	const struct estimate wide = widest(changes_ns, count, alpha);

	price->change_ns = median_estimate(changes_ns, count, ALPHA);
	price->least_ns = wide.low;
	price->most_ns = wide.high;
	free(changes_ns);
}

static struct estimate widest_time(const struct row *row, double alpha)
{
	if (!row->nr_rounds)
		return (struct estimate){ row->ns_per_op, row->low, row->high };

	size_t count;
	double *times_ns = metric_values(time_metric, row, &count);
	const struct estimate time_ns = widest(times_ns, count, alpha);

	free(times_ns);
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

static void add_price(struct prices *prices, const struct row *a, const struct row *b)
{
	const double alpha = ALPHA / (double)prices->a->nr_rows;
	struct price price = { .row = a, .b_row = b, .change_ns.value = NAN };

	if (prices->paired)
		price_paired(&price, b, alpha);
	if (isnan(price.change_ns.value))
		price_apart(&price, b, alpha);
	calls_parse(&price.calls, a->calls ? a->calls : price_subject(&price));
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

int prices_make(struct prices *prices, const struct result *a, const struct result *b, bool paired,
		struct error *err)
{
	*prices = (struct prices){ .a = a, .b = b, .paired = paired };
	for (size_t i = 0; i < a->nr_rows; i++) {
		const struct row *row = &a->rows[i];
		const struct row *other =
			row->tasks.count == 1 ? result_find_row(b, row->name, as_copies(1)) : NULL;

		if (!other || !row_has_time(row) || !row_has_time(other))
			continue;
		if (rows_differ_in_work(row, other))
			words_add(&prices->unlike, "%s", row->name);
		else
			add_price(prices, row, other);
	}
	prices->entry = choose_entry(prices);
	if (!prices->entry && words_have(&prices->unlike, "syscall/getpid"))
		return error_set(err, "syscall/getpid did not time the same work in both results; "
				      "'syscost compare' says what differs");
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
	words_free(&prices->unlike);
	*prices = (struct prices){ 0 };
}
