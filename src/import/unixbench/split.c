#include "import/unixbench/unixbench.h"

#include "result/unixbench.h"

#include <stdlib.h>
#include <string.h>

static bool repeats(const struct ub_pass *a, const struct ub_pass *b)
{
	if (a->run == b->run || (a->copies && b->copies && a->copies != b->copies))
		return false;
	for (size_t i = 0; i < UB_NR_TESTS; i++)
		if (a->rows[i] && b->rows[i])
			return true;
	return false;
}

/* Returns the number of sides. */
static size_t assign(const struct ub_pass *passes, size_t count, size_t *sides)
{
	AUTO_FREE bool *taken = xcalloc(count + 1, sizeof(*taken));
	size_t nr_sides = 0;

	for (size_t i = 0; i < count; i++) {
		memset(taken, 0, count * sizeof(*taken));
		for (size_t j = 0; j < i; j++)
			taken[sides[j]] |= repeats(&passes[i], &passes[j]);
		while (taken[sides[i]])
			sides[i]++;
		nr_sides += sides[i] == nr_sides;
	}
	return nr_sides;
}

static void start_side(struct result *side, const struct result *whole)
{
	side->label = xstrdup(whole->label);
	side->imported = json_pack("{ss s[]}", "format", "unixbench", "runs");
	notices_merge(&side->notices, &whole->notices);
}

static void move_pass(struct result *side, struct result *whole, const struct ub_pass *pass)
{
	const json_t *notes = ub_run_notes(whole, pass->run);

	json_array_append_new(json_at(side->imported, "runs"), json_deep_copy(notes));
	side->emulated |= json_true_at(notes, "emulated");
	side->partial |= json_true_at(notes, "partial");
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		if (!pass->rows[i])
			continue;

		struct row *row = &whole->rows[pass->rows[i] - whole->rows];

		*PUSH(side->rows, side->nr_rows) = *row;
		*row = (struct row){ 0 };
	}
}

void ub_split(struct document *into, struct result *result)
{
	size_t count = 0;
	AUTO_FREE struct ub_pass *passes = ub_passes(result, &count);
	AUTO_FREE size_t *sides = xcalloc(count + 1, sizeof(*sides));
	const size_t nr_sides = assign(passes, count, sides);

	for (size_t at = 0; nr_sides > 1 && at < nr_sides; at++) {
		struct result *side = document_add_result(into);

		start_side(side, result);
		for (size_t i = 0; i < count; i++)
			if (sides[i] == at)
				move_pass(side, result, &passes[i]);
		side->host = ub_host(json_at(side->imported, "runs"));
	}
}

char *ub_side_name(const struct result *side)
{
	AUTO_WORDS runs = { 0 };

	for (size_t i = 0; i < side->nr_rows; i++) {
		const unsigned int run = side->rows[i].run;

		if (i && run == side->rows[i - 1].run)
			continue;

		const char *caption = json_text_at(ub_run_notes(side, run), "caption");

		if (caption)
			words_add(&runs, "%u (%s)", run, caption);
		else
			words_add(&runs, "%u", run);
	}

	AUTO_FREE char *list = words_join(&runs, ", ");

	return xasprintf("run%s %s", runs.count == 1 ? "" : "s", list);
}
