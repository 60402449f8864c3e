#include "result/unixbench/compare.h"

#include "result/unixbench/import.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ub_counts_in_means(const char *name)
{
	const struct ub_test *test = ub_test_named(name);

	return !test || test->kind != UB_EXTRA;
}

static struct ub_contrast *contrast_for(struct ub_contrast **all, size_t *count,
					const struct change *change)
{
	for (size_t i = 0; i < *count; i++)
		if ((*all)[i].side == change->side && (*all)[i].other.copies == change->copies)
			return &(*all)[i];

	struct ub_contrast *contrast = PUSH(*all, *count);

	contrast->side = change->side;
	contrast->baseline = contrast->other = ub_empty_pass(0, change->copies);
	return contrast;
}

struct ub_contrast *ub_contrasts(const struct comparison *comparison, size_t *count)
{
	struct ub_contrast *all = NULL;

	*count = 0;
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];
		const struct ub_test *test = ub_test_named(change->name);

		if (!test || test->kind == UB_EXTRA || change->verdict == VERDICT_NONE)
			continue;

		struct ub_contrast *contrast = contrast_for(&all, count, change);
		const double figure = change->baseline->ops_per_s * test->work;

		/* By the ratio, which in an `ab` is paired and so not that of the two medians. */
		contrast->baseline.figures[test - ub_tests] = figure;
		contrast->other.figures[test - ub_tests] = figure / change->ratio.value;
		contrast->overall -= log(change->ratio.value);
		contrast->nr_overall++;
	}
	for (size_t i = 0; i < *count; i++) {
		ub_pass_score(&all[i].baseline);
		ub_pass_score(&all[i].other);
		all[i].overall = exp(all[i].overall / all[i].nr_overall);
	}
	return all;
}

json_t *ub_contrasts_json(const struct comparison *comparison)
{
	size_t count = 0;
	struct ub_contrast *all = ub_contrasts(comparison, &count);
	json_t *indexes = json_array();

	for (const struct ub_contrast *contrast = all; count--; contrast++) {
		json_t *index = ub_pass_json(&contrast->other);

		json_set_text(index, "side", comparison->labels.at[contrast->side]);
		json_set_number(index, "baseline_system", contrast->baseline.system);
		json_set_number(index, "baseline_unixbench", contrast->baseline.score);
		json_set_number(index, "overall_percent", 100 * contrast->overall);
		json_set_number(index, "overall_tests", contrast->nr_overall);
		json_array_append_new(indexes, index);
	}
	free(all);
	return indexes;
}

struct copies_seen {
	unsigned int known;
	bool several, unknown;
};

static void look_at(struct copies_seen *seen, struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];

		seen->unknown |= result->imported && !row->copies;
		if (row->copies && ub_test_named(row->name)) {
			seen->several |= seen->known && seen->known != row->copies;
			seen->known = row->copies;
		}
	}
}

static void assume(struct copies_seen *seen, struct result *result)
{
	struct words kept = { 0 };

	for (size_t i = 0; result->imported && i < result->nr_rows; i++) {
		struct row *row = &result->rows[i];

		if (!row->copies) {
			row->copies = seen->known;
			row->ns_per_op *= seen->known;
		}
	}
	for (size_t i = 0; i < result->warnings.count; i++)
		if (strcmp(result->warnings.at[i], UB_COPIES_UNKNOWN))
			words_add(&kept, "%s", result->warnings.at[i]);
	words_free(&result->warnings);
	result->warnings = kept;
}

static void visit(struct document *docs, size_t count, struct copies_seen *seen,
		  void (*visitor)(struct copies_seen *seen, struct result *result))
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < docs[i].nr_results; j++)
			visitor(seen, &docs[i].results[j]);
}

void ub_match_copies(struct document *docs, size_t count, struct words *warnings)
{
	struct copies_seen seen = { 0 };

	visit(docs, count, &seen, look_at);
	if (!seen.unknown || !seen.known)
		return;
	if (seen.several) {
		words_add(warnings,
			  "a run that does not say how many copies ran cannot be matched with "
			  "one of several passes; put the line 'running N parallel copies of "
			  "tests' above it");
		return;
	}
	visit(docs, count, &seen, assume);
	words_add(warnings,
		  "a run that does not say how many copies ran is taken to have had %u, "
		  "like the others; if it had not, the ratios mean nothing",
		  seen.known);
}
