#include "analysis/sides.h"

#include "analysis/runs.h"
#include "result/conditions.h"

#include <math.h>
#include <string.h>

/* A run more or less among six. */
#define MOST_IMBALANCE 0.2

size_t sides_baseline(const struct sides *sides, size_t side)
{
	return sides->series && side ? side - 1 : 0;
}

const struct result **sides_runs(const struct sides *sides, size_t side, size_t *count)
{
	const struct saved_side *base = &sides->at[sides_baseline(sides, side)];
	const struct result **runs = NULL;

	*count = 0;
	for (size_t i = 0; i < base->nr_runs; i++)
		*PUSH(runs, *count) = base->runs[i];
	for (size_t i = 0; i < sides->at[side].nr_runs; i++)
		*PUSH(runs, *count) = sides->at[side].runs[i];
	return runs;
}

/* Of the side's runs that name a boot, the share from this one. */
static double boot_share(const struct saved_side *side, const char *boot)
{
	double named = 0, own = 0;

	for (size_t i = 0; i < side->nr_runs; i++) {
		named += run_boot(side->runs[i]) != NULL;
		own += text_is(run_boot(side->runs[i]), boot);
	}
	/* A side that names none may all be from it. */
	return named > 0 ? own / named : 1;
}

static bool has_own_boot(const struct saved_side *side, const struct saved_side *other)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		const char *boot = run_boot(side->runs[i]);
		const double others = boot ? boot_share(other, boot) : NAN;

		if (boot && (others == 0 || fabs(boot_share(side, boot) - others) > MOST_IMBALANCE))
			return true;
	}
	return false;
}

/* Runs are independent only if each boot weighs alike on all sides, so that it cancels out. */
static void choose_sampling(struct sides *sides)
{
	const struct saved_side *base = sides->at;

	for (size_t i = 0; i < sides->count && !sides->by_boot; i++) {
		size_t count;
		AUTO_FREE const struct result **runs = sides_runs(sides, i, &count);

		sides->cause = i;
		sides->kernels_differ = results_differ(runs, count, OTHER_KERNEL);
		sides->by_boot = sides->kernels_differ || has_own_boot(&base[i], base) ||
				 has_own_boot(base, &base[i]);
	}
}

/* Of the runs themselves, or unless rows is NULL, of one row of each. */
static void check_facts(struct sides *sides, const struct saved_side *side,
			const struct row *const *rows)
{
	AUTO_FACTS facts;

	facts_of(&facts, side->runs, rows, side->nr_runs);
	if (facts_difference(&facts, OTHER_KERNEL))
		notices_add(&sides->notices, "mixed",
			    "%s mixes runs with different kernels, boot parameters or mitigations",
			    side->label);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++) {
		const struct condition *condition = fact->condition;
		AUTO_FREE char *values = fact_values(&facts, fact);

		if (fact->differs && !(condition->meaning & (OTHER_KERNEL | OTHER_BOOT)))
			notices_add(&sides->notices, "mixed", "%s mixes runs %s %s: %s",
				    side->label,
				    condition->several ? "with different" : "that differ in",
				    condition->several ?: fact->name, values);
	}
}

/* A directory is shown under its first run's head, which must not hide what the others say. */
static void check_mixture(struct sides *sides, const struct saved_side *side)
{
	AUTO_FREE const struct row **rows = xcalloc(side->nr_runs, sizeof(const struct row *));
	const struct result *first = side->runs[0];

	check_facts(sides, side, NULL);
	for (const struct row *row = first->rows; row < first->rows + first->nr_rows; row++) {
		for (size_t i = 0; i < side->nr_runs; i++)
			rows[i] = result_find_row(side->runs[i], row->name, row->tasks);
		check_facts(sides, side, rows);
	}
}

static void merge_directory(struct sides *sides, struct saved_side *side)
{
	struct result *merged = document_add_result(PUSH(sides->docs, sides->nr_docs));

	check_mixture(sides, side);
	runs_merge(merged, side->runs, side->nr_runs, sides->by_boot);
	free(merged->label);
	merged->label = xstrdup(side->label);
	side->result = merged;
}

static void tell_labels_apart(struct sides *sides)
{
	AUTO_WORDS labels = { 0 };

	for (size_t i = 0; i < sides->count; i++)
		words_add(&labels, "%s", sides->at[i].label);
	labels_make_distinct(&labels);
	for (size_t i = 0; i < sides->count; i++) {
		free(sides->at[i].label);
		sides->at[i].label = xstrdup(labels.at[i]);
	}
}

void sides_add(struct sides *sides, char *label, const struct result *result)
{
	struct saved_side *side = PUSH(sides->at, sides->count);

	side->label = label;
	side->result = *PUSH(side->runs, side->nr_runs) = result;
}

void sides_settle(struct sides *sides)
{
	choose_sampling(sides);
	for (size_t i = 0; i < sides->count; i++)
		if (sides->at[i].is_directory)
			merge_directory(sides, &sides->at[i]);
	tell_labels_apart(sides);
	if (sides->nr_docs == 1 && document_has_pairs(sides->docs))
		sides->paired = &sides->docs[0];
	sides->series = sides->paired && sides->paired->series;
}

void sides_of_document(struct sides *sides, const struct document *doc)
{
	*sides = (struct sides){ .doc = doc,
				 .paired = document_has_pairs(doc) ? doc : NULL,
				 .series = doc->series };
	for (size_t i = 0; i < doc->nr_results; i++)
		sides_add(sides, result_side_label(&doc->results[i], i), &doc->results[i]);
	tell_labels_apart(sides);
}

void sides_drop_directories(struct sides *sides)
{
	for (struct saved_side *side = sides->at; side < sides->at + sides->count; side++)
		if (side->is_directory || !side->result->label)
			memmove(side->label, basename(side->label),
				strlen(basename(side->label)) + 1);
	tell_labels_apart(sides);
}

void sides_free(struct sides *sides)
{
	for (size_t i = 0; i < sides->count; i++) {
		free(sides->at[i].label);
		free(sides->at[i].runs);
	}
	for (size_t i = 0; i < sides->nr_docs; i++)
		document_free(&sides->docs[i]);
	free(sides->at);
	free(sides->docs);
	notices_free(&sides->notices);
	*sides = (struct sides){ 0 };
}
