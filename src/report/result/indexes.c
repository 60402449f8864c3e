/* UnixBench's indexes under a table. Where the suite was not run, there are no rows or notes. */
#include "report/result/sections.h"

#include <math.h>

void table_index(struct table *table, double index)
{
	if (isnan(index))
		table_text(table, NULL);
	else
		table_cell(table, "%.1f", index);
}

/* Over just the ten system tests, the score is the system index again. */
bool score_says_more(const struct ub_pass *pass)
{
	return pass->nr_scored && (isnan(pass->system) || pass->nr_scored > UB_NR_SYSTEM);
}

char *score_name(const struct ub_pass *pass)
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
	table_index(table, index);
}

static void indexes_table(struct table *table, const struct listing *listing)
{
	size_t count = 0;
	AUTO_FREE struct ub_pass *passes = ub_passes(listing->result, &count);
	const bool runs = count && passes[0].run != passes[count - 1].run;

	table_column(table, "index", NULL, 0);
	table_column(table, "copies", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, runs ? "run" : NULL, NULL, COLUMN_RIGHT);
	table_column(table, "value", NULL, COLUMN_RIGHT);
	table_column(table, "as printed", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "under", NULL, COLUMN_PROSE | COLUMN_OPTIONAL);
	for (const struct ub_pass *pass = passes; count--; pass++) {
		const json_t *notes = ub_run_notes(listing->result, pass->run);
		AUTO_FREE char *name = score_name(pass);

		if (!isnan(pass->system))
			add_line(table, "system index", pass, pass->system);
		if (score_says_more(pass))
			add_line(table, name, pass, pass->score);
		if (pass->nr_scored) {
			table_index(table, json_number_at(notes, "printed_score"));
			table_text(table, runs ? json_text_at(notes, "caption") : NULL);
		}
	}
}

static void indexes_notes(struct words *notes, const struct listing *listing)
{
	size_t count = 0;
	AUTO_FREE struct ub_pass *passes = ub_passes(listing->result, &count);
	bool system = false, partial = false;

	for (size_t i = 0; i < count; i++) {
		system |= !isnan(passes[i].system);
		partial |= passes[i].nr_scored && isnan(passes[i].system);
	}
	if (system)
		words_add(notes, SYSTEM_NOTE ". Higher is faster.");
	if (partial)
		words_add(notes, "A partial score compares only with one of the same tests.");
}

const struct section indexes_section = { .notes = indexes_notes, .table = indexes_table };
