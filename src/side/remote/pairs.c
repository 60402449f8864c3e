#include "side/remote/pairs.h"

#include "analysis/runs.h"
#include "import/import.h"
#include "run/plan.h"
#include "run/record.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pairs_start(struct pairs *pairs, const struct plan *plan, double threshold)
{
	*pairs = (struct pairs){ plan, threshold, xcalloc(plan->nr_sides, sizeof(*pairs->boots)) };
}

void pairs_free(struct pairs *pairs)
{
	for (size_t side = 0; side < pairs->plan->nr_sides; side++)
		document_free(&pairs->boots[side]);
	free(pairs->boots);
}

char *pairs_path(const struct plan *plan, size_t side, size_t pair)
{
	return journal_boot_path(&reboots_of(plan)->journal, side,
				 reboots_side_name(&plan->sides[side]), pair);
}

bool pairs_have(const struct plan *plan, size_t side, size_t pair)
{
	AUTO_FREE char *path = pairs_path(plan, side, pair);

	return !access(path, F_OK);
}

size_t pairs_count(const struct plan *plan)
{
	const size_t most = reboots_length(plan) / plan->nr_sides;

	for (size_t pair = 0; pair < most; pair++)
		for (size_t side = 0; side < plan->nr_sides; side++)
			if (!pairs_have(plan, side, pair))
				return pair;
	return most;
}

static int load_boot(struct document *boots, const struct plan *plan, size_t side, size_t pair,
		     struct error *err)
{
	AUTO_FREE char *path = pairs_path(plan, side, pair);
	struct document one;
	const int ret = document_load(&one, path, err);

	if (!ret)
		document_take_results(boots, &one);
	return ret;
}

static const struct row *row_in(const struct result *boot, const struct planned_row *planned)
{
	return result_find_row(boot, planned->bench->name, planned->tasks);
}

static void charge(struct effort *effort, const struct result *boot)
{
	for (size_t i = 0; i < effort->plan->nr_rows; i++) {
		const struct row *row = row_in(boot, &effort->plan->rows[i]);

		effort->rows[i].spent_ns += row ? row_took_ns(row) : 0;
	}
}

/* Reads those of the first pairs that it has not read before. */
static int load_pairs(struct pairs *pairs, size_t count, struct error *err)
{
	for (size_t side = 0; side < pairs->plan->nr_sides; side++)
		while (pairs->boots[side].nr_results < count)
			if (load_boot(&pairs->boots[side], pairs->plan, side,
				      pairs->boots[side].nr_results, err))
				return -1;
	return 0;
}

static void merge_side(struct result *result, const struct pairs *pairs, size_t side, size_t count)
{
	AUTO_FREE const struct result **runs = xcalloc(count, sizeof(const struct result *));

	for (size_t pair = 0; pair < count; pair++)
		runs[pair] = &pairs->boots[side].results[pair];
	record_effort(result, pairs->plan);
	runs_merge_paired(result, runs, count, count);
	result->label = xstrdup(pairs->plan->sides[side].label);
	result->seed = (double)pairs->plan->seed;
}

int pairs_merge(struct document *doc, struct pairs *pairs, size_t count, struct error *err)
{
	if (load_pairs(pairs, count, err))
		return -1;
	if (pairs->plan->nr_sides == 1)
		document_take_results(doc, pairs->boots);
	else
		for (size_t side = 0; count && side < pairs->plan->nr_sides; side++)
			merge_side(document_add_result(doc), pairs, side, count);
	return 0;
}

static int choose_as_saved(struct effort *effort, size_t side, size_t pair, struct error *err)
{
	struct document boot = { 0 };

	if (load_boot(&boot, effort->plan, side, pair, err))
		return -1;
	for (size_t i = 0; i < effort->plan->nr_rows; i++)
		effort->rows[i].chosen = row_in(boot.results, &effort->plan->rows[i]);
	document_free(&boot);
	return 0;
}

static int choose_anew(struct effort *effort, struct pairs *pairs, size_t pair, int64_t elapsed_ns,
		       struct error *err)
{
	const struct plan *plan = effort->plan;
	struct document doc = { .threshold = pairs->threshold };
	int ret = pairs_merge(&doc, pairs, pair, err);

	for (size_t i = 0; i < plan->nr_rows; i++)
		effort->rows[i].spent_ns = 0;
	for (size_t side = 0; !ret && side < doc.nr_results; side++) {
		for (size_t i = 0; i < pair; i++)
			charge(effort, &pairs->boots[side].results[i]);
		if (doc.results[side].nr_rows != plan->nr_rows)
			ret = error_set(err, "the boots in %s are not of these benchmarks",
					reboots_of(plan)->journal.dir);
	}
	if (!ret)
		effort_choose(effort, &doc, &pair, elapsed_ns);
	document_free(&doc);
	return ret;
}

int pairs_choose_rows(struct effort *effort, struct pairs *pairs, size_t pair, int64_t elapsed_ns,
		      char **rows, struct error *err)
{
	const struct plan *plan = effort->plan;
	size_t begun = 0;

	*rows = NULL;
	while (begun < plan->nr_sides && !pairs_have(plan, begun, pair))
		begun++;
	if (begun < plan->nr_sides ? choose_as_saved(effort, begun, pair, err)
				   : choose_anew(effort, pairs, pair, elapsed_ns, err))
		return -1;
	if (effort->over)
		return 0;
	*rows = xcalloc(plan->nr_rows + 1, 1);
	for (size_t i = 0; i < plan->nr_rows; i++)
		(*rows)[i] = effort->rows[i].chosen ? '1' : '0';
	return 0;
}
