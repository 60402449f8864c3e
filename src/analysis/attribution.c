#include "analysis/attribution.h"

#include "host/mitigations.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool has_role(const struct result *result, const char *role)
{
	const char *own = json_text_at(result->side, "attribute.role");

	return own && !strcmp(own, role);
}

bool is_attribution(const struct document *doc)
{
	if (!doc->paired || doc->nr_results < 3)
		return false;
	for (size_t i = 0; i < doc->nr_results; i++)
		if (!has_role(&doc->results[i], !i			  ? "default"
						: i + 1 < doc->nr_results ? "one"
									  : "all"))
			return false;
	return true;
}

size_t attribution_intervals(size_t nr_causes)
{
	/* With the total and the remainder, each as a time and as a share. */
	return 2 * (nr_causes + 2);
}

static void add_cause(struct attribution *attribution, const struct result *side,
		      const struct mitigations *list, struct words *moved_alone)
{
	struct cause *cause = PUSH(attribution->causes, attribution->nr_causes);
	AUTO_WORDS meant = { 0 };

	json_words_at(side->side, "attribute.mitigations", &meant);
	cause->name = meant.count ? words_join(&meant, "+") : xstrdup("unnamed");
	cause->arguments = json_text_at(side->side, "attribute.switch");
	for (size_t i = 0; i < list->count; i++) {
		if (!mitigation_moved(&list->at[i], attribution->doc->results[0].host, side->host))
			continue;
		words_add_once(moved_alone, list->at[i].name);
		if (!words_have(&meant, list->at[i].name))
			words_add_once(&cause->also_moved, list->at[i].name);
	}
}

static void check_switches(struct attribution *attribution)
{
	const struct result *base = attribution->doc->results;
	const struct result *all = &base[attribution->doc->nr_results - 1];
	AUTO_WORDS moved_alone = { 0 };
	struct mitigations list;

	mitigations_of(&list, base->host);
	for (const struct result *side = base + 1; side < all; side++)
		add_cause(attribution, side, &list, &moved_alone);
	for (size_t i = 0; i < list.count; i++) {
		const struct mitigation *mitigation = &list.at[i];

		if (mitigation_is_active(mitigation, all->host))
			words_add_once(&attribution->still_on, mitigation->name);
		else if (mitigation_is_active(mitigation, base->host) &&
			 !words_have(&moved_alone, mitigation->name))
			words_add_once(&attribution->only_in_all, mitigation->name);
	}
	attribution->all_arguments = json_text_at(all->side, "attribute.switch");
	attribution->immovable = json_at(base->side, "attribute.immovable");
	mitigations_free(&list);
}

static const struct row *row_on(const struct document *doc, size_t side, const struct row *like)
{
	return result_find_row(&doc->results[side], like->name, like->tasks);
}

static char *why_no_costs(const struct document *doc, const struct row *like)
{
	for (size_t side = 0; side < doc->nr_results; side++) {
		const struct row *row = row_on(doc, side, like);

		if (row_has_time(row) && row->nr_rounds)
			continue;

		AUTO_FREE char *label = result_side_label(&doc->results[side], side);

		return xasprintf("%s%s%s: %s",
				 row && row->reason ? row_status_name(row->status) : "not measured",
				 side ? " with " : "", side ? label : "",
				 row && row->reason ? row->reason : "it has no rounds");
	}
	return NULL;
}

static double saved_ns(double default_ns, double other_ns)
{
	return default_ns - other_ns;
}

static double saved_share(double default_ns, double other_ns)
{
	return 1 - other_ns / default_ns;
}

/*
 * Gives an estimate for each side beyond the default, and then the remainder's. A round of boots
 * yields one value of each, so the remainder has an interval of its own. Its estimate is what makes
 * the table add up, which medians need not do; the interval is widened to hold it.
 */
static struct estimate *estimate_all(const struct document *doc, struct attributed_row *row,
				     double (*saved)(double, double), double alpha)
{
	struct estimate *estimates = xcalloc(doc->nr_results, sizeof(*estimates));
	AUTO_FREE double *remainders = xcalloc(row->row->nr_rounds, sizeof(*remainders));
	double remainder = 0;

	row->rounds = row->row->nr_rounds;
	for (size_t side = 1; side < doc->nr_results; side++) {
		const double sign = side + 1 < doc->nr_results ? -1 : 1;
		size_t count;
		AUTO_FREE double *values =
			rows_contrast(row->row, row_on(doc, side, row->row), saved, &count);

		estimates[side - 1] = median_estimate(values, count, alpha);
		remainder += sign * estimates[side - 1].value;
		row->rounds = MIN(row->rounds, count);
		for (size_t i = 0; i < count; i++)
			remainders[i] += sign * values[i];
	}

	const struct estimate by_round = median_estimate(remainders, row->rounds, alpha);

	estimates[doc->nr_results - 1] = (struct estimate){
		remainder,
		remainder < by_round.low ? remainder : by_round.low,
		remainder > by_round.high ? remainder : by_round.high,
	};
	return estimates;
}

static void estimate_costs(const struct attribution *attribution, struct attributed_row *row,
			   double alpha)
{
	const size_t count = attribution->nr_causes;
	AUTO_FREE struct estimate *ns = estimate_all(attribution->doc, row, saved_ns, alpha);
	AUTO_FREE struct estimate *shares = estimate_all(attribution->doc, row, saved_share, alpha);

	row->costs = xcalloc(count, sizeof(*row->costs));
	for (size_t i = 0; i < count; i++)
		row->costs[i] = (struct cost){ ns[i], shares[i] };
	row->total = (struct cost){ ns[count], shares[count] };
	row->remainder = (struct cost){ ns[count + 1], shares[count + 1] };
}

void attribution_of(struct attribution *attribution, const struct document *doc)
{
	const struct result *base = doc->results;
	size_t nr_intervals = 0;

	*attribution = (struct attribution){ .doc = doc };
	check_switches(attribution);
	for (size_t i = 0; i < base->nr_rows; i++) {
		struct attributed_row *row = PUSH(attribution->rows, attribution->nr_rows);

		row->row = &base->rows[i];
		row->reason = why_no_costs(doc, row->row);
		if (!row->reason)
			nr_intervals += attribution_intervals(attribution->nr_causes);
	}
	for (size_t i = 0; i < attribution->nr_rows; i++)
		if (!attribution->rows[i].reason)
			estimate_costs(attribution, &attribution->rows[i],
				       ALPHA / (double)nr_intervals);
}

void attribution_free(struct attribution *attribution)
{
	for (size_t i = 0; i < attribution->nr_causes; i++) {
		free(attribution->causes[i].name);
		words_free(&attribution->causes[i].also_moved);
	}
	for (size_t i = 0; i < attribution->nr_rows; i++) {
		free(attribution->rows[i].reason);
		free(attribution->rows[i].costs);
	}
	words_free(&attribution->only_in_all);
	words_free(&attribution->still_on);
	free(attribution->causes);
	free(attribution->rows);
}

bool cost_is_resolved(const struct cost *cost)
{
	return cost->share.low > 0 || cost->share.high < 0;
}

const struct cause *largest_cause(const struct attribution *attribution,
				  const struct attributed_row *row)
{
	for (size_t i = 0; !row->reason && i < attribution->nr_causes; i++) {
		bool leads = row->costs[i].share.low > 0;

		for (size_t other = 0; other < attribution->nr_causes; other++)
			leads &= other == i ||
				 row->costs[i].share.low > row->costs[other].share.high;
		if (leads)
			return &attribution->causes[i];
	}
	return NULL;
}

const struct attributed_row *attribution_row(const struct attribution *attribution,
					     const struct row *row)
{
	return &attribution->rows[row - attribution->doc->results->rows];
}
