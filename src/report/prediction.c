#include "analysis/predict/predict.h"
#include "report/report.h"

#include "analysis/units.h"
#include "report/head.h"

#include <stdlib.h>

#define TERMS_SHOWN 10
/* Below this share of the time, what noise may hide is not worth a sentence. */
#define NEGLIGIBLE 0.001

static double share_of_calls(const struct prediction *prediction, double calls)
{
	return prediction->calls > 0 ? calls / prediction->calls : 0;
}

static bool is_partial(const struct prediction *prediction)
{
	return prediction->prices->a->partial || prediction->prices->b->partial;
}

static bool is_emulated(const struct prediction *prediction)
{
	return prediction->prices->a->emulated || prediction->prices->b->emulated;
}

static void set_estimate(json_t *object, const char *name, const char *unit, struct estimate value)
{
	char key[32];

	snprintf(key, sizeof(key), "%s_%s", name, unit);
	json_set_number(object, key, value.value);
	snprintf(key, sizeof(key), "%s_low_%s", name, unit);
	json_set_number(object, key, value.low);
	snprintf(key, sizeof(key), "%s_high_%s", name, unit);
	json_set_number(object, key, value.high);
}

static json_t *term_json(const struct prediction *prediction, const struct term *term)
{
	json_t *object = json_object();

	json_set_text(object, "name", term->name);
	json_set_number(object, "count", term->count);
	json_set_text(object, "basis", basis_name(term->basis));
	json_set_text(object, "row", term->row);
	set_estimate(object, "each", "ns", term->each_ns);
	set_estimate(object, "extra", "s", term_extra_s(prediction, term));
	return object;
}

static json_t *prediction_json(const void *subject)
{
	const struct prediction *prediction = subject;
	const struct activity *activity = prediction->activity;
	json_t *root = json_object(), *terms = json_array();

	json_set_number(root, "baseline_s", activity->elapsed_s);
	set_estimate(root, "extra", "s", prediction->extra_s);
	json_set_number(root, "ratio", prediction->ratio.value);
	json_set_number(root, "low", prediction->ratio.low);
	json_set_number(root, "high", prediction->ratio.high);
	json_set_number(root, "hidden_s", prediction->hidden_s);
	json_set_text(root, "program", activity->subject);
	json_set_text(root, "a", prediction->prices->a_label);
	json_set_text(root, "b", prediction->prices->b_label);
	json_object_set_new(root, "paired", json_boolean(prediction->prices->paired));
	json_object_set_new(root, "partial", json_boolean(is_partial(prediction)));
	json_object_set_new(root, "emulated", json_boolean(is_emulated(prediction)));
	json_set_number(root, "cpus", prediction->cpus);
	json_set_number(root, "calls", prediction->calls);
	json_set_number(root, "calls_per_s", prediction->calls / activity->elapsed_s);
	json_set_number(root, "page_faults", activity->faults);
	json_set_number(root, "context_switches", activity->switches);
	json_set_text(root, "entry_row", prediction->prices->entry->row->name);
	json_set_number(root, "entry_share", share_of_calls(prediction, prediction->entry_calls));
	json_set_number(root, "noisy_share", share_of_calls(prediction, prediction->noisy_calls));
	for (size_t i = 0; i < prediction->nr_terms; i++)
		json_array_append_new(terms, term_json(prediction, &prediction->terms[i]));
	json_object_set_new(root, "terms", terms);
	json_object_set_new(root, "unpriced", json_words(&prediction->unpriced));
	json_object_set_new(root, "warnings", warnings_json(&prediction->notices, 2));
	json_object_set_new(root, "notices", notices_json(&prediction->notices, NULL));
	return root;
}

/* A sum of terms has only a name and an extra time. */
static void add_row(struct table *table, const struct prediction *prediction, const char *name,
		    const struct term *term, struct estimate extra_s)
{
	static const char *const bases[] = { "its row", "entry (noisy)", "entry (no row)" };
	const double count = term ? term->count : NAN, each_ns = term ? term->each_ns.value : NAN;

	table_row(table);
	table_text(table, name);
	table_number(table, count, whole_text(count).text);
	table_number(table, each_ns, time_change_text(each_ns).text);
	table_number(table, extra_s.value, time_change_text(extra_s.value * 1e9).text);
	table_number(table, extra_s.low, NULL);
	table_number(table, extra_s.high, NULL);
	table_text(table, term ? bases[term->basis] : NULL);
	table_text(table, term ? basis_name(term->basis) : NULL);
	table_text(table, term ? term->row : NULL);
	table_number(table, prediction->activity->elapsed_s, NULL);
	table_text(table, banner_tag(is_partial(prediction), is_emulated(prediction)));
}

static void fill_terms(struct table *table, const struct prediction *prediction, size_t most)
{
	const size_t count = prediction->nr_terms;
	const size_t shown = count <= most + 1 ? count : most;
	struct estimate rest_s = { 0, NAN, NAN };
	char rest[32];

	table_column(table, "what", "name", 0);
	table_column(table, "count", "count", COLUMN_RIGHT);
	table_column(table, "each", "each_ns", COLUMN_RIGHT);
	table_column(table, "extra", "extra_s", COLUMN_RIGHT);
	table_column(table, NULL, "extra_low_s", 0);
	table_column(table, NULL, "extra_high_s", 0);
	table_column(table, "priced by", NULL, 0);
	table_column(table, NULL, "basis", 0);
	table_column(table, NULL, "row", 0);
	table_column(table, NULL, "baseline_s", 0);
	table_column(table, NULL, "notice", 0);
	for (size_t i = 0; i < count; i++) {
		const struct term *term = &prediction->terms[i];

		if (i < shown)
			add_row(table, prediction, term->name, term,
				term_extra_s(prediction, term));
		else
			rest_s.value += term_extra_s(prediction, term).value;
	}
	snprintf(rest, sizeof(rest), "%zu others", count - shown);
	if (shown < count)
		add_row(table, prediction, rest, NULL, rest_s);
	add_row(table, prediction, "total", NULL, prediction->extra_s);
}

static void add_answer(struct blocks *blocks, const struct prediction *prediction)
{
	const double elapsed_s = prediction->activity->elapsed_s;
	const struct figures change = change_figures(prediction->ratio);

	add_note(blocks, "Program:  %s", prediction->activity->subject);
	add_note(blocks, "Under A:  %s (%s), making %s system calls a second",
		 time_text(elapsed_s * 1e9).text, prediction->prices->a_label,
		 whole_text(prediction->calls / elapsed_s).text);
	add_note(blocks, "Under B:  %s expected (%s)",
		 time_change_text(prediction->extra_s.value * 1e9).text,
		 prediction->prices->b_label);
	if (*change.interval.text)
		add_note(blocks, "Slowdown: %s (%s)", change.value.text, change.interval.text);
	else if (prediction->prices->unlike)
		add_note(blocks, "Slowdown: %s (no interval, since %s)", change.value.text,
			 prediction->prices->unlike);
	else
		add_note(blocks, "Slowdown: %s (too few rounds for an interval)",
			 change.value.text);
}

static void add_remarks(struct blocks *blocks, const struct prediction *prediction)
{
	AUTO_FREE char *unpriced = words_join(&prediction->unpriced, ", ");

	add_note(blocks,
		 "%s of the calls had no row of their own, and were priced as a bare entry (%s).",
		 percent_text(share_of_calls(prediction, prediction->entry_calls)).text,
		 prediction->prices->entry->row->name);
	if (prediction->noisy_calls > 0)
		add_note(blocks, "Another %s were priced so because their rows are too noisy.",
			 percent_text(share_of_calls(prediction, prediction->noisy_calls)).text);
	if (prediction->hidden_s > NEGLIGIBLE * prediction->activity->elapsed_s)
		add_note(blocks, "Noisy rows could hide up to %s more.",
			 time_text(prediction->hidden_s * 1e9).text);
	if (*unpriced)
		add_note(blocks, "Not priced: %s.", unpriced);
	if (prediction->cpus >= 1.05)
		add_note(blocks,
			 "The extra work is spread over the %.1f CPUs that the program "
			 "keeps busy.",
			 prediction->cpus);
	if (!prediction->prices->paired)
		add_note(blocks, "A and B are separate runs, so drift between them can pass for a "
				 "change. A file from 'syscost ab' avoids that.");
	add_note(blocks, "Cache and TLB effects come on top: the prices are from tight loops.");
}

static void prediction_blocks(struct blocks *blocks, const void *subject)
{
	const struct prediction *prediction = subject;

	add_banners(blocks, is_partial(prediction), is_emulated(prediction));
	add_answer(blocks, prediction);
	add_gap(blocks);
	fill_terms(&add_block(blocks, BLOCK_TABLE, NULL, NULL)->table, prediction, TERMS_SHOWN);
	add_gap(blocks);
	add_remarks(blocks, prediction);
}

static void prediction_records(struct table *table, const void *subject)
{
	const struct prediction *prediction = subject;

	fill_terms(table, prediction, prediction->nr_terms);
}

const struct report prediction_report = { prediction_blocks, prediction_records, prediction_json,
					  false };
