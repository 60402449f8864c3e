#include "report/indexes.h"

#include "report/comparison.h"
#include "report/contrasts.h"
#include "report/parts.h"
#include "report/units.h"

#include <math.h>
#include <stdlib.h>

#define SYSTEM_NOTE                                                                             \
	"The system index is UnixBench's formula over its ten system tests, without Dhrystone " \
	"and Whetstone"

static void add_index(struct table *table, double index)
{
	if (isnan(index))
		table_text(table, NULL);
	else
		table_cell(table, "%.1f", index);
}

/* Over just the ten system tests, the score is the system index again. */
static bool score_says_more(const struct ub_pass *pass)
{
	return pass->nr_scored && (isnan(pass->system) || pass->nr_scored > UB_NR_SYSTEM);
}

static char *score_name(const struct ub_pass *pass)
{
	if (pass->nr_scored == UB_NR_OVERALL)
		return xstrdup("UnixBench score");
	return xasprintf("partial score, %u test%s", pass->nr_scored,
			 pass->nr_scored == 1 ? "" : "s");
}

static void add_line(struct table *table, const char *name, const struct ub_pass *pass,
		     double index)
{
	table_row(table);
	table_text(table, name);
	table_size(table, pass->copies);
	table_size(table, pass->run);
	add_index(table, index);
}

void indexes_table(struct table *table, const struct result *result)
{
	size_t count = 0;
	struct ub_pass *passes = ub_passes(result->whole ?: result, &count);
	const bool runs = count && passes[0].run != passes[count - 1].run;

	*table = (struct table){ 0 };
	table_column(table, "index", NULL, 0);
	table_column(table, "copies", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, runs ? "run" : NULL, NULL, COLUMN_RIGHT);
	table_column(table, "value", NULL, COLUMN_RIGHT);
	table_column(table, "as printed", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "under", NULL, COLUMN_PROSE | COLUMN_OPTIONAL);
	for (const struct ub_pass *pass = passes; count--; pass++) {
		const json_t *notes = ub_run_notes(result, pass->run);
		char *name = score_name(pass);

		if (!isnan(pass->system))
			add_line(table, "system index", pass, pass->system);
		if (score_says_more(pass))
			add_line(table, name, pass, pass->score);
		if (pass->nr_scored) {
			add_index(table, json_number_at(notes, "printed_score"));
			table_text(table, runs ? json_text_at(notes, "caption") : NULL);
		}
		free(name);
	}
	free(passes);
}

void indexes_notes(struct words *notes, const struct result *result)
{
	size_t count = 0;
	struct ub_pass *passes = ub_passes(result->whole ?: result, &count);
	bool system = false, partial = false;

	for (size_t i = 0; i < count; i++) {
		system |= !isnan(passes[i].system);
		partial |= passes[i].nr_scored && isnan(passes[i].system);
	}
	if (system)
		words_add(notes, SYSTEM_NOTE ". Higher is faster.");
	if (partial)
		words_add(notes, "A partial score compares only with one of the same tests.");
	free(passes);
}

static void add_contrast(struct table *table, const char *name, const struct ub_contrast *contrast,
			 const char *side, double before, double after)
{
	char *title = row_title(name, as_copies(contrast->other.copies));

	table_row(table);
	table_text(table, title);
	table_text(table, side);
	add_index(table, before);
	add_index(table, after);
	table_text(table, percent_text(isnan(before) ? contrast->overall : after / before).text);
	free(title);
}

static void add_contrasts(struct table *table, const struct ub_contrast *contrast, const char *side)
{
	const struct ub_pass *before = &contrast->baseline, *after = &contrast->other;
	char *score = score_name(after);
	char *overall =
		contrast->nr_overall == UB_NR_OVERALL
			? xasprintf("overall, all %d tests", UB_NR_OVERALL)
			: xasprintf("overall, %u of %d tests", contrast->nr_overall, UB_NR_OVERALL);

	if (!isnan(after->system))
		add_contrast(table, "system index", contrast, side, before->system, after->system);
	if (score_says_more(after))
		add_contrast(table, score, contrast, side, before->score, after->score);
	if (contrast->nr_overall == UB_NR_OVERALL || contrast->nr_overall > after->nr_scored)
		add_contrast(table, overall, contrast, side, NAN, NAN);
	free(score);
	free(overall);
}

void indexes_comparison_table(struct table *table, const struct comparison *comparison)
{
	const bool several = comparison->nr_sides > 2;
	char *first = side_title(comparison, 0), *second = side_title(comparison, 1);
	size_t count = 0;
	struct ub_contrast *contrasts = ub_contrasts(comparison, &count);

	*table = (struct table){ 0 };
	table_column(table, "index", NULL, 0);
	table_column(table, several ? "side" : NULL, NULL, COLUMN_KEY);
	table_column(table, first, NULL, COLUMN_RIGHT);
	table_column(table, several ? "that side" : second, NULL, COLUMN_RIGHT);
	table_column(table, "of baseline", NULL, COLUMN_RIGHT);
	for (size_t i = 0; i < count; i++) {
		char *side = side_title(comparison, contrasts[i].side);

		add_contrasts(table, &contrasts[i], side);
		free(side);
	}
	free(contrasts);
	free(first);
	free(second);
}

void indexes_comparison_notes(struct words *notes, const struct comparison *comparison)
{
	size_t count = 0;
	struct ub_contrast *contrasts = ub_contrasts(comparison, &count);
	bool system = false;

	for (size_t i = 0; i < count; i++)
		system |= !isnan(contrasts[i].other.system);
	if (count)
		words_add(
			notes,
			"%sIndexes cover the tests that both sides measured, and have no interval.",
			system ? SYSTEM_NOTE ". " : "");
	free(contrasts);
}
