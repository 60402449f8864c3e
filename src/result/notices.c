#include "result/derived.h"

#include "result/counts.h"
#include "result/metrics.h"

#include <math.h>

#define LATENCY_SLACK 0.1

void notices_add_banners(struct notices *notices, bool partial, bool emulated)
{
	if (partial)
		notices_add(notices, NOTICE_PARTIAL,
			    "This result is partial: it was interrupted, and holds only the "
			    "rounds that finished.");
	if (emulated)
		notices_add(notices, NOTICE_EMULATED, "These times are emulated: direction only.");
}

bool notice_is_banner(const struct notice *notice)
{
	return text_lists(NOTICE_PARTIAL " " NOTICE_EMULATED " " NOTICE_COUNTED, notice->code);
}

static void check_latency(struct notices *notices, const struct row *row)
{
	const double timer_ns = fmax(json_number_at(row->latency, "timer_ns"), 0);
	const double gap_ns = metric_of_row(&metrics[AT_P50], row) - timer_ns - row->ns_per_op;
	const double slack_ns = fmax(LATENCY_SLACK * row->ns_per_op, timer_ns);

	if (row->latency && gap_ns > slack_ns)
		notices_add(
			notices, "latency",
			"p50 is above time/op: timed alone, an operation overlaps with no other, "
			"and follows its own untimed preparation instead of more of its kind");
	if (row->latency && gap_ns < -slack_ns)
		notices_add(notices, "latency",
			    "p50 is below time/op, which is a mean: that includes rare slow "
			    "operations, and work that builds up over a batch");
}

static void check_series(struct notices *notices, const struct result *result,
			 const struct row *row)
{
	const struct row *single =
		row->tasks.count > 1 && !result->counted ? row_alone(result, row) : NULL;

	if (single && single->tasks.threaded != row->tasks.threaded)
		notices_add(notices, "methods",
			    "threads are set against a single-threaded process, which has "
			    "shortcuts, so their efficiency can be far too low; measure --threads "
			    "1 beside them");
	/* Only the first release wrote such a series. */
	if (single && single->method && row->method && !text_is(single->method, row->method))
		notices_add(notices, "methods",
			    "one copy was timed in batches and several in a window, so other work "
			    "on the machine can pass for poor scaling");
}

void result_notices(struct notices *all, const struct result *result, const char *side,
		    const struct words *row_names)
{
	AUTO_NOTICES banners = { 0 }, host = { 0 }, whole = { 0 };

	notices_add_banners(&banners, result->partial, result->emulated);
	if (result->counted)
		notices_add(&banners, NOTICE_COUNTED, COUNTS_ARE_NOT_TIME);
	notices_read(&host, result->host);
	notices_gather(all, &banners, "result", side);
	notices_gather(all, &host, "host", side);
	notices_gather(all, &result->notices, "result", side);
	steadiness_check(&whole, result);
	if (result_miscount(result))
		notices_add(&whole, "miscounted", "these counts are wrong, since %s; count again",
			    result_miscount(result));
	notices_gather(all, &whole, "result", side);

	size_t at = all->count;

	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];
		AUTO_NOTICES derived = { 0 };

		if (row_names && !words_have(row_names, row->name))
			continue;
		check_latency(&derived, row);
		check_series(&derived, result, row);
		notices_gather(all, &row->notices, row->name, side);
		notices_gather(all, &derived, row->name, side);
	}
	while (at < all->count)
		all->at[at++].of_row = true;
}
