#include "report/export/export.h"

#include "report/head.h"

#include <stdlib.h>

struct family {
	const struct row *row;
	char *name;
	size_t index;
	size_t repetitions;
	const char *notice;
	char *run_with;
};

static char *family_name(const struct row *row, const char *side, bool several_runs)
{
	struct words pieces = { 0 };

	words_add(&pieces, "%s", row->name);
	if (side)
		words_add(&pieces, "side:%s", side);
	if (several_runs)
		words_add(&pieces, "run:%u", row->run);
	if (row->tasks.threaded)
		words_add(&pieces, "one_process");
	if (row->tasks.count > 1)
		words_add(&pieces, "threads:%u", row->tasks.count);
	return words_take(&pieces, "/");
}

static json_t *add_entry(json_t *entries, const struct family *family, const char *type,
			 struct export_sample sample)
{
	json_t *entry = json_object();

	json_set_text(entry, "name", family->name);
	json_set_number(entry, "family_index", (double)family->index);
	json_set_number(entry, "per_family_instance_index", 0);
	json_set_text(entry, "run_name", family->name);
	json_set_text(entry, "run_type", type);
	json_set_number(entry, "repetitions", (double)family->repetitions);
	json_set_number(entry, "threads", row_tasks(family->row));
	json_set_number(entry, "iterations", sample.ops);
	json_object_set_new(entry, "real_time", json_real(sample.ns_per_op));
	/* Readers require it, and only elapsed time is measured. */
	json_object_set_new(entry, "cpu_time", json_real(sample.ns_per_op));
	json_set_text(entry, "time_unit", "ns");
	json_set_number(entry, "items_per_second", row_tasks(family->row) * 1e9 / sample.ns_per_op);
	if (family->notice)
		json_set_text(entry, "label", family->notice);
	if (*family->run_with)
		json_set_text(entry, "run_with", family->run_with);
	json_array_append_new(entries, entry);
	return entry;
}

static void add_family(json_t *entries, struct family *family)
{
	AUTO_FREE struct export_sample *samples = export_samples(family->row, &family->repetitions);

	for (size_t i = 0; i < family->repetitions; i++)
		json_set_number(add_entry(entries, family, "iteration", samples[i]),
				"repetition_index", (double)i);
	if (family->repetitions > 1) {
		const struct export_sample middle = { (double)family->repetitions,
						      family->row->ns_per_op };
		json_t *entry = add_entry(entries, family, "aggregate", middle);
		AUTO_FREE char *name = xasprintf("%s_median", family->name);

		json_set_text(entry, "name", name);
		json_set_text(entry, "aggregate_name", "median");
		json_set_text(entry, "aggregate_unit", "time");
	}
}

static json_t *context_json(const struct document *doc)
{
	const struct result *first = &doc->results[0];
	json_t *context =
		json_pack("{s:s, s:s, s:[], s:i}", "executable", "syscost", "library_build_type",
			  "release", "caches", "json_schema_version", 1);
	AUTO_FREE char *tool = head_caption(first, CAPTION_TOOL);
	const char *const texts[][2] = {
		{ "date", first->started },
		{ "label", doc->paired ? NULL : first->label },
		{ "cpu", json_text_at(first->host, "cpu.name") },
		{ "kernel", doc->paired ? NULL : json_text_at(first->host, "kernel.release") },
		{ "measured_by", *tool ? tool : NULL },
		{ "notice", banner_tag(first->partial, first->emulated) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (texts[i][1])
			json_set_text(context, texts[i][0], texts[i][1]);
	return context;
}

void export_gbench(FILE *out, const struct view *view)
{
	json_t *entries = json_array(), *absent = json_object();
	struct family family = { 0 };

	for (size_t side = 0; side < view->sides->count; side++) {
		AUTO_LISTING listing = view_listing(view, side, true);
		const struct result *result = listing.result;

		family.notice = banner_tag(result->partial, result->emulated);
		family.run_with = head_caption(result, CAPTION_SETTING);
		for (size_t i = 0; i < listing.count; i++, family.index++) {
			family.row = listing.rows[i];
			family.name = family_name(
				family.row, view->comparison ? view->sides->at[side].label : NULL,
				listing.rows[0]->run != listing.rows[listing.count - 1]->run);
			/* An entry needs a time, and dashboards would draw a zero. */
			if (row_has_time(family.row))
				add_family(entries, &family);
			else
				json_set_text(absent, family.name, row_absence(family.row));
			free(family.name);
		}
		free(family.run_with);
	}

	AUTO_JSON *root = json_pack("{so so so}", "context", context_json(view->sides->doc),
				    "benchmarks", entries, "not_measured", absent);

	json_print_dense(out, root);
}
