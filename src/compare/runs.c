#include "compare/runs.h"

#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const char *text)
{
	do
		hash = (hash ^ (unsigned char)(text ? *text : 0)) * 0x100000001b3;
	while (text && *text++);
	return hash;
}

uint64_t run_fingerprint(const struct result *run)
{
	const uint64_t start = mix(mix(0xcbf29ce484222325, run->started), run_boot(run));
	uint64_t sum = start;

	/* A sum, so that the order of the rows does not matter. */
	for (size_t i = 0; i < run->nr_rows; i++) {
		char time[32];

		snprintf(time, sizeof(time), "%.9g", run->rows[i].ns_per_op);
		sum += mix(mix(start, time), run->rows[i].name);
	}
	return sum;
}

const char *run_boot(const struct result *run)
{
	return json_text_at(run->host, "boot");
}

static bool agree(const json_t *a, const json_t *b, const char *path)
{
	json_t *first = json_at(a, path), *second = json_at(b, path);

	return first == second || json_equal(first, second);
}

bool runs_share_kernel(const struct result *a, const struct result *b)
{
	return agree(a->host, b->host, "kernel") && agree(a->host, b->host, "mitigations") &&
	       agree(a->host, b->host, "cpu.microcode") && agree(a->side, b->side, "kernel") &&
	       agree(a->side, b->side, "append");
}

static void copy_head(struct result *to, const struct result *from)
{
	to->label = xstrdup(from->label);
	to->started = xstrdup(from->started);
	to->tool = json_incref(from->tool);
	to->host = json_incref(from->host);
	to->filesystem = json_incref(from->filesystem);
	to->side = json_incref(from->side);
}

static void add_words(struct words *to, const struct words *from)
{
	for (size_t i = 0; i < from->count; i++)
		words_add_once(to, from->at[i]);
}

/* The load average and the steal time have another figure in every run. */
static bool alike_but_for_figures(const char *a, const char *b)
{
	static const char figures[] = "0123456789.";

	for (;; a++, b++) {
		a += strspn(a, figures);
		b += strspn(b, figures);
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static bool have_alike(const struct words *warnings, const char *warning)
{
	for (size_t i = 0; i < warnings->count; i++)
		if (alike_but_for_figures(warnings->at[i], warning))
			return true;
	return false;
}

static void add_host_warnings(struct result *to, const struct result *from)
{
	struct words all = { 0 }, more = { 0 };

	json_words_at(to->host, "warnings", &all);
	json_words_at(from->host, "warnings", &more);

	const size_t before = all.count;

	for (size_t i = 0; i < more.count; i++)
		if (!have_alike(&all, more.at[i]))
			words_add(&all, "%s", more.at[i]);
	if (all.count > before) {
		/* The first run shares its host with us. */
		json_t *host = json_is_object(to->host) ? json_copy(to->host) : json_object();

		json_object_set_new(host, "warnings", json_words(&all));
		json_decref(to->host);
		to->host = host;
	}
	words_free(&all);
	words_free(&more);
}

static void add_notices(struct result *to, const struct result *from)
{
	to->partial |= from->partial;
	to->emulated |= from->emulated;
	add_words(&to->warnings, &from->warnings);
	add_host_warnings(to, from);
}

/* What the benchmark is, without what was measured. */
static struct row *add_row_like(struct result *result, const struct row *like)
{
	struct row *row = result_add_row(result, like->name, like->copies);

	row->status = like->status;
	row->reason = xstrdup(like->reason);
	row->deferred = like->deferred;
	row->control = like->control;
	row->aside = like->aside;
	row->calls = xstrdup(like->calls);
	row->unit = xstrdup(like->unit);
	row->work = like->work;
	row->part = xstrdup(like->part);
	row->parts = like->parts;
	row->cpus = xstrdup(like->cpus);
	row->uses_files = like->uses_files;
	add_words(&row->warnings, &like->warnings);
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
		add_words(&row->warnings, &found->warnings);
	}
	add_samples(row, times_ns, groups, count);
	row_summarise(row);
	if (row->nr_rounds) {
		row->status = ROW_MEASURED;
		free(row->reason);
		row->reason = NULL;
	}
	if (failures && row->nr_rounds)
		words_add(&row->warnings, "failed in %zu of %zu runs", failures, count);
	free(times_ns);
}

void runs_merge(struct result *merged, const struct result *const *runs, size_t count, bool by_boot)
{
	size_t *groups = group_runs(runs, count, by_boot);

	copy_head(merged, runs[0]);
	for (size_t i = 0; i < count; i++) {
		add_notices(merged, runs[i]);
		for (size_t j = 0; j < runs[i]->nr_rows; j++) {
			const struct row *like = &runs[i]->rows[j];

			if (!result_find_row(merged, like->name, like->copies))
				merge_row(add_row_like(merged, like), runs, groups, count);
		}
	}
	free(groups);
}
