#include "analysis/runs.h"

#include "result/conditions.h"
#include "result/counts.h"
#include "result/derived.h"
#include "result/fields.h"
#include "result/metrics.h"
#include "result/profiles.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool fingerprints_add(struct fingerprints *seen, const struct result *run)
{
	const uint64_t start = text_hash(text_hash(0, run->started), run_boot(run));
	uint64_t sum = 0;

	/* A sum, so that the order of the rows does not matter. */
	for (size_t i = 0; i < run->nr_rows; i++) {
		char time[64];

		snprintf(time, sizeof(time), "%.9g %.0f", run->rows[i].ns_per_op, run->seed);
		if (row_has_figure(&run->rows[i]))
			sum += text_hash(text_hash(start, time), run->rows[i].name);
	}
	for (size_t i = 0; sum && i < seen->count; i++)
		if (seen->at[i] == sum)
			return false;
	*PUSH(seen->at, seen->count) = sum;
	return true;
}

const char *run_boot(const struct result *run)
{
	return json_text_at(run->host, "boot");
}

static void add_notices(struct result *to, const struct result *from, struct notices *host)
{
	AUTO_NOTICES own = { 0 };

	to->partial |= from->partial;
	to->emulated |= from->emulated;
	notices_merge(&to->notices, &from->notices);
	notices_read(&own, from->host);
	notices_merge(host, &own);
}

/* What the benchmark is, without what was measured. */
static struct row *add_row_like(struct result *result, const struct row *like)
{
	struct row *row = result_add_row(result, like->name, like->tasks);

	row->status = like->status;
	fields_copy_kept(row_fields, row, like);
	return row;
}

/* Gives each run the index of the first run of its sample. */
static size_t *group_runs(const struct result *const *runs, size_t count, bool by_boot)
{
	size_t *groups = xcalloc(count, sizeof(*groups));
	size_t first_known = 0;

	while (first_known + 1 < count && !run_boot(runs[first_known]))
		first_known++;
	for (size_t i = 0; i < count; i++) {
		const char *boot = run_boot(runs[i]);

		groups[i] = by_boot && !boot ? first_known : i;
		for (size_t j = 0; by_boot && boot && j < groups[i]; j++)
			if (run_boot(runs[j]) && !strcmp(boot, run_boot(runs[j])))
				groups[i] = j;
	}
	return groups;
}

/* Makes a round of the runs in one group. */
static void add_sample(struct row *row, const struct row *const *members, size_t count)
{
	AUTO_FREE double *values = xcalloc(count, sizeof(*values));
	struct round *round = row_add_round(row);

	round->merged = xcalloc(NR_METRICS, sizeof(*round->merged));
	for (size_t metric = 0; metric < NR_METRICS; metric++) {
		size_t known = 0;

		for (size_t i = 0; i < count; i++) {
			values[known] = metric_of_row(&metrics[metric], members[i]);
			if (!isnan(values[known]))
				known++;
		}
		round->merged[metric] = median(values, known);
	}
	round->waiting = round->merged[&metrics[AT_WAITING] - metrics];
	for (size_t i = 0; i < count; i++)
		profile_pool(&round->profile, members[i]);
	round_add_batch(round, row_tasks(row), metric_of_round(&metrics[AT_TIME], row, round));
}

void run_condense(struct result *run)
{
	for (struct row *row = run->rows; row < run->rows + run->nr_rows; row++) {
		struct row whole = *row;

		if (!row->nr_rounds)
			continue;
		row->rounds = NULL;
		row->nr_rounds = 0;
		add_sample(row, (const struct row *[]){ &whole }, 1);
		for (size_t i = 0; i < whole.nr_rounds; i++)
			round_free(&whole.rounds[i]);
		free(whole.rounds);
	}
}

/* A few disturbed samples would pull the ranks. Where most are, the comparison sees it. */
static void drop_disturbed(struct row *row)
{
	const size_t all = row->nr_rounds;

	if (!(row_waiting(row) < DISTURBED))
		return;
	row->nr_rounds = 0;
	for (size_t i = 0; i < all; i++) {
		if (metric_of_round(&metrics[AT_WAITING], row, &row->rounds[i]) >= DISTURBED)
			round_free(&row->rounds[i]);
		else
			row->rounds[row->nr_rounds++] = row->rounds[i];
	}
	if (row->nr_rounds == all)
		return;
	notices_remove(&row->notices, NOTICE_CONTENTION);
	notices_add(&row->notices, NOTICE_CONTENTION,
		    "%zu of %zu samples are left out, since other work competed for the CPU",
		    all - row->nr_rounds, all);
}

static void add_samples(struct row *row, const struct result *const *runs, const size_t *groups,
			size_t count)
{
	AUTO_FREE const struct row **members = xcalloc(count, sizeof(const struct row *));
	AUTO_JSON *counts = json_array();

	for (size_t group = 0; group < count; group++) {
		size_t nr_members = 0;

		for (size_t i = 0; i < count; i++) {
			const struct row *found =
				groups[i] == group ? result_find_row(runs[i], row->name, row->tasks)
						   : NULL;

			if (!found)
				continue;
			if (row_has_time(found))
				members[nr_members++] = found;
			json_array_append(counts, found->count);
			if (found->status == ROW_FAILED && !row->nr_failed++) {
				free(row->reason);
				row->reason = xstrdup(found->reason);
				row->status = ROW_FAILED;
			}
			row->nr_runs++;
			notices_merge(&row->notices, &found->notices);
		}
		if (nr_members)
			add_sample(row, members, nr_members);
	}
	row->count = counts_merge(counts);

	/* The merged result has the code of the first run. */
	const struct row *first = result_find_row(runs[0], row->name, row->tasks);

	for (const char *const *key = WORDS(COUNT_LINES, COUNT_SITES); *key; key++) {
		json_object_del(row->count, *key);
		json_object_set(row->count, *key, first ? json_at(first->count, *key) : NULL);
	}
}

static void finish_unpaired(struct row *row)
{
	drop_disturbed(row);
	row_summarise(row);
	if (!row->nr_rounds && !row->count)
		return;
	if (row->nr_failed)
		notices_add(&row->notices, "failures", "failed in %zu of %zu runs: %s",
			    row->nr_failed, row->nr_runs, row->reason ?: "no reason given");
	row->status = ROW_MEASURED;
	free(row->reason);
	row->reason = NULL;
}

static void merge(struct result *merged, const struct result *const *runs, const size_t *groups,
		  size_t count)
{
	AUTO_NOTICES host = { 0 };

	fields_copy_kept(result_fields, merged, runs[0]);
	for (size_t i = 0; i < count; i++) {
		add_notices(merged, runs[i], &host);
		for (size_t j = 0; j < runs[i]->nr_rows; j++) {
			const struct row *like = &runs[i]->rows[j];

			if (!result_find_row(merged, like->name, like->tasks))
				add_samples(add_row_like(merged, like), runs, groups, count);
		}
	}
	if (host.count) {
		/* The first run shares its host with us. */
		json_decref(merged->host);
		merged->host = json_copy(runs[0]->host) ?: json_object();
		notices_write(merged->host, &host, "host");
	}
	result_summarise(merged);
}

void runs_merge(struct result *merged, const struct result *const *runs, size_t count, bool by_boot)
{
	AUTO_FREE size_t *groups = group_runs(runs, count, by_boot);

	merge(merged, runs, groups, count);
	for (size_t i = 0; i < merged->nr_rows; i++)
		finish_unpaired(&merged->rows[i]);
}

size_t runs_count_boots(const struct result *const *runs, size_t count)
{
	size_t *groups = group_runs(runs, count, true), boots = 0;

	for (size_t i = 0; i < count; i++)
		boots += groups[i] == i;
	free(groups);
	return boots;
}

static void finish_paired(struct row *row, const struct result *first, size_t nr_boots)
{
	const struct row *like = result_find_row(first, row->name, row->tasks);
	AUTO_FREE char *reason =
		xasprintf("it has a time in only %zu of %zu boots%s%s", row->nr_rounds, nr_boots,
			  row->reason ? ": " : "", row->reason ?: "");

	if (row->nr_rounds == nr_boots && !row->nr_failed)
		row_summarise(row);
	else if (row->nr_rounds)
		row_abandon(row, ROW_FAILED, reason);
	/* That was said of one boot, and the pairs bear one that is disturbed. */
	if (!(row_waiting(row) >= DISTURBED))
		notices_remove(&row->notices, NOTICE_CONTENTION);
	row->counters_missing = like ? json_incref(like->counters_missing) : NULL;
	row->nr_runs = row->nr_failed = 0;
}

void runs_merge_paired(struct result *merged, const struct result *const *runs, size_t count,
		       size_t nr_boots)
{
	AUTO_FREE size_t *groups = group_runs(runs, count, true);

	for (size_t i = 0, boots = 0; i < count; i++)
		if (groups[i] == i && ++boots > nr_boots)
			count = i;
	merge(merged, runs, groups, count);
	for (struct row *row = merged->rows; row < merged->rows + merged->nr_rows; row++)
		finish_paired(row, runs[0], merged->adaptive ? row->nr_runs : nr_boots);
	if (results_differ(runs, count, OTHER_KERNEL | OTHER_MACHINE))
		notices_add(
			&merged->notices, "unsteady-kernel",
			"the machine, the kernel's settings or the mitigations were not the same "
			"in every boot; those of the first are shown");
}
