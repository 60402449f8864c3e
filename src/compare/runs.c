#include "compare/runs.h"

#include "result/fields.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t run_fingerprint(const struct result *run)
{
	const uint64_t start = text_hash(text_hash(0, run->started), run_boot(run));
	uint64_t sum = start;

	/* A sum, so that the order of the rows does not matter. */
	for (size_t i = 0; i < run->nr_rows; i++) {
		char time[32];

		snprintf(time, sizeof(time), "%.9g", run->rows[i].ns_per_op);
		sum += text_hash(text_hash(start, time), run->rows[i].name);
	}
	return sum;
}

const char *run_boot(const struct result *run)
{
	return json_text_at(run->host, "boot");
}

static void add_notices(struct result *to, const struct result *from, struct notices *host)
{
	struct notices own = { 0 };

	to->partial |= from->partial;
	to->emulated |= from->emulated;
	notices_merge(&to->notices, &from->notices);
	notices_read(&own, from->host);
	notices_merge(host, &own);
	notices_free(&own);
}

/* What the benchmark is, without what was measured. */
static struct row *add_row_like(struct result *result, const struct row *like)
{
	struct row *row = result_add_row(result, like->name, like->copies);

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

static void add_samples(struct row *row, const double *times_ns, const size_t *groups, size_t count)
{
	double *members_ns = xcalloc(count, sizeof(*members_ns));

	for (size_t group = 0; group < count; group++) {
		size_t members = 0;

		for (size_t i = 0; i < count; i++)
			if (groups[i] == group && !isnan(times_ns[i]))
				members_ns[members++] = times_ns[i];
		if (members)
			round_add_batch(row_add_round(row), row_copies(row),
					median(members_ns, members));
	}
	free(members_ns);
}

static void merge_row(struct row *row, const struct result *const *runs, const size_t *groups,
		      size_t count)
{
	double *times_ns = xcalloc(count, sizeof(*times_ns));
	size_t failures = 0;

	for (size_t i = 0; i < count; i++) {
		const struct row *found = result_find_row(runs[i], row->name, row->copies);

		times_ns[i] = row_has_time(found) ? found->ns_per_op : NAN;
		if (!found)
			continue;
		failures += found->status == ROW_FAILED;
		notices_merge(&row->notices, &found->notices);
	}
	add_samples(row, times_ns, groups, count);
	row_summarise(row);
	if (row->nr_rounds) {
		row->status = ROW_MEASURED;
		free(row->reason);
		row->reason = NULL;
	}
	if (failures && row->nr_rounds)
		notices_add(&row->notices, "failures", "failed in %zu of %zu runs", failures,
			    count);
	free(times_ns);
}

void runs_merge(struct result *merged, const struct result *const *runs, size_t count, bool by_boot)
{
	size_t *groups = group_runs(runs, count, by_boot);
	struct notices host = { 0 };

	fields_copy_kept(result_fields, merged, runs[0]);
	for (size_t i = 0; i < count; i++) {
		add_notices(merged, runs[i], &host);
		for (size_t j = 0; j < runs[i]->nr_rows; j++) {
			const struct row *like = &runs[i]->rows[j];

			if (!result_find_row(merged, like->name, like->copies))
				merge_row(add_row_like(merged, like), runs, groups, count);
		}
	}
	if (host.count) {
		/* The first run shares its host with us. */
		json_decref(merged->host);
		merged->host = json_copy(runs[0]->host) ?: json_object();
		notices_write(merged->host, &host, "host");
	}
	notices_free(&host);
	free(groups);
}
