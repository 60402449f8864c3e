#include "compare/sides.h"

#include "compare/runs.h"

#include <stdlib.h>

static void check_kernels(struct sides *sides, const struct saved_side *side)
{
	bool mixed = false;

	for (size_t i = 0; i < side->nr_runs; i++) {
		mixed |= !runs_share_kernel(side->runs[0], side->runs[i]);
		if (!sides->by_boot && !runs_share_kernel(sides->at[0].runs[0], side->runs[i])) {
			sides->by_boot = true;
			sides->other_kernel = (size_t)(side - sides->at);
		}
	}
	if (mixed)
		words_add(&sides->warnings,
			  "%s mixes runs with different kernels, boot parameters or mitigations",
			  side->label);
}

static void note_value(struct words *values, const char *value)
{
	if (value)
		words_add_once(values, value);
}

/* Empties the list. */
static void warn_if_mixed(struct sides *sides, const struct saved_side *side, const char *what,
			  struct words *values)
{
	char *list = words_join(values, ", ");

	if (values->count > 1)
		words_add(&sides->warnings, "%s mixes runs with different %s: %s", side->label,
			  what, list);
	free(list);
	words_free(values);
}

/* A directory is shown under its first run's head, which must not hide what the others say. */
static void check_conditions(struct sides *sides, const struct saved_side *side)
{
	struct words filesystems = { 0 }, instances = { 0 }, settings = { 0 }, wrappers = { 0 };

	for (size_t i = 0; i < side->nr_runs; i++) {
		const struct result *run = side->runs[i];

		note_value(&filesystems, json_text_at(run->filesystem, "type"));
		note_value(&instances, json_text_at(run->host, "platform.instance_type"));
		note_value(&settings, json_text_at(run->side, "with") ?: "none");
		note_value(&wrappers, json_text_at(run->side, "wrap") ?: "none");
	}
	warn_if_mixed(sides, side, "file systems", &filesystems);
	warn_if_mixed(sides, side, "instance types", &instances);
	warn_if_mixed(sides, side, "--with settings", &settings);
	warn_if_mixed(sides, side, "--wrap commands", &wrappers);
}

static void merge_directory(struct sides *sides, struct saved_side *side)
{
	struct result *merged = document_add_result(PUSH(sides->docs, sides->nr_docs));

	check_conditions(sides, side);
	runs_merge(merged, side->runs, side->nr_runs, sides->by_boot);
	free(merged->label);
	merged->label = xstrdup(side->label);
	side->result = merged;
}

static void tell_labels_apart(struct sides *sides)
{
	struct words labels = { 0 };

	for (size_t i = 0; i < sides->count; i++)
		words_add(&labels, "%s", sides->at[i].label);
	labels_make_distinct(&labels);
	for (size_t i = 0; i < sides->count; i++) {
		free(sides->at[i].label);
		sides->at[i].label = xstrdup(labels.at[i]);
	}
	words_free(&labels);
}

void sides_settle(struct sides *sides)
{
	for (size_t i = 0; i < sides->count; i++)
		check_kernels(sides, &sides->at[i]);
	for (size_t i = 0; i < sides->count; i++)
		if (sides->at[i].is_directory)
			merge_directory(sides, &sides->at[i]);
	tell_labels_apart(sides);
	if (sides->nr_docs == 1 && sides->docs[0].paired)
		sides->paired = &sides->docs[0];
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
	words_free(&sides->warnings);
	*sides = (struct sides){ 0 };
}
