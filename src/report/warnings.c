/* Gathers warnings so that one which holds for many rows or sides is said once. */
#include "report/document.h"

#include "report/parts.h"

#include <stdlib.h>

static void add_row_warnings(struct words *warnings, const struct result *result)
{
	json_t *names_by_text = json_object(), *names;
	const char *text;

	for (size_t i = 0; i < result->nr_rows; i++)
		for (size_t j = 0; j < result->rows[i].warnings.count; j++)
			index_add(names_by_text, result->rows[i].warnings.at[j],
				  result->rows[i].name);
	json_object_foreach(names_by_text, text, names) {
		char *list = index_list(names);

		words_add(warnings, "%s: %s", list, text);
		free(list);
	}
	json_decref(names_by_text);
}

static void add_side(json_t *sides_by_text, const struct result *result, const char *label)
{
	struct words warnings = { 0 };

	json_words_at(result->host, "warnings", &warnings);
	for (size_t i = 0; i < result->warnings.count; i++)
		words_add_once(&warnings, result->warnings.at[i]);
	add_row_warnings(&warnings, result);
	for (size_t i = 0; i < warnings.count; i++)
		index_add(sides_by_text, warnings.at[i], label);
	words_free(&warnings);
}

static void add_all(struct words *to, const struct words *from)
{
	for (size_t i = 0; i < from->count; i++)
		words_add(to, "%s", from->at[i]);
}

/* Takes sides_by_text. */
static void add_by_side(struct words *warnings, json_t *sides_by_text, size_t nr_sides)
{
	const char *text;
	json_t *labels;

	json_object_foreach(sides_by_text, text, labels) {
		char *list = index_list(labels);

		if (json_object_size(labels) == nr_sides)
			words_add(warnings, "%s", text);
		else
			words_add(warnings, "in %s: %s", list, text);
		free(list);
	}
	json_decref(sides_by_text);
}

static void say_all(struct words *warnings)
{
	/* Where both streams go to one file, a warning must not land inside a table. */
	fflush(stdout);
	for (size_t i = 0; i < warnings->count; i++)
		say_warning("%s", warnings->at[i]);
	words_free(warnings);
}

void report_warnings(const struct document *doc)
{
	struct comparison comparison = { 0 };
	struct words warnings = { 0 };
	json_t *sides_by_text = json_object();

	if (doc->paired)
		comparison_of_document(&comparison, doc);
	for (size_t i = 0; i < doc->nr_results; i++)
		add_side(sides_by_text, &doc->results[i],
			 doc->paired ? comparison.labels.at[i] : "");
	add_by_side(&warnings, sides_by_text, doc->nr_results);
	add_all(&warnings, &comparison.warnings);
	say_all(&warnings);
	comparison_free(&comparison);
}

void side_warnings(struct words *warnings, const struct sides *sides,
		   const struct comparison *comparison)
{
	json_t *sides_by_text = json_object();

	for (size_t i = 0; i < sides->count; i++)
		add_side(sides_by_text, sides->at[i].result, sides->at[i].label);
	add_by_side(warnings, sides_by_text, sides->count);
	add_all(warnings, &sides->warnings);
	if (comparison)
		add_all(warnings, &comparison->warnings);
}

void report_side_warnings(const struct sides *sides, const struct comparison *comparison)
{
	struct words warnings = { 0 };

	side_warnings(&warnings, sides, comparison);
	say_all(&warnings);
}
