#include "report/document.h"

#include "report/attribution.h"
#include "report/comparison.h"
#include "report/excerpt.h"
#include "report/export.h"
#include "report/json.h"
#include "report/notices.h"
#include "report/run.h"
#include "report/unixbench-format.h"

#include <math.h>
#include <stdlib.h>

static void print_json(FILE *out, json_t *root)
{
	json_print_dense(out, root);
	json_decref(root);
}

void report_left_out(const struct view *view, enum format format)
{
	fflush(stdout);
	if (format != FORMAT_TABLE && format != FORMAT_MARKDOWN && format != FORMAT_COMMIT &&
	    view->nr_rows < view_nr_all(view))
		say("left out %zu of %zu rows", view_nr_all(view) - view->nr_rows,
		    view_nr_all(view));
}

static json_t *picked_json(const struct document *doc, const struct comparison *comparison)
{
	json_t *root = document_json(doc);

	if (comparison->whole)
		comparison_add_json(comparison, root);
	return root;
}

static void print_excerpt(FILE *out, const struct document *doc, const struct excerpt *excerpt,
			  enum format format)
{
	if (format == FORMAT_JSON)
		print_json(out, picked_json(doc, &excerpt->comparison));
	else if (format == FORMAT_GBENCH)
		print_json(out, export_gbench(&excerpt->doc));
	else if (format == FORMAT_GO)
		export_go(out, &excerpt->doc);
	else if (format == FORMAT_UNIXBENCH)
		unixbench_print(out, doc);
	else if (format == FORMAT_CALLGRIND)
		export_callgrind(out, &excerpt->doc);
	else if (is_attribution(doc) && format != FORMAT_COMMIT)
		report_attribution(out, doc, excerpt->doc.results, format);
	else if (doc->paired)
		report_comparison(out, &excerpt->comparison, format);
	else
		report_run(out, excerpt->doc.results, format);
}

static int by_index(const void *a, const void *b)
{
	const struct view_row *left = a, *right = b;

	return (left->index > right->index) - (left->index < right->index);
}

void report_picked(FILE *out, const struct document *doc, const struct pick *pick,
		   enum format format)
{
	struct excerpt excerpt;
	struct sides sides;
	struct view view;

	sides_of_document(&sides, doc);
	view_init(&view, &sides, NAN);
	/* A part of these would be read back as the whole, and give other scores. */
	if (format != FORMAT_UNIXBENCH && (format != FORMAT_JSON || doc->paired))
		view_pick(&view, pick);
	else if (pick_is_active(pick))
		say_warning("this format holds the whole result, so no row is left out or moved");
	/* Exports tell the runs of an imported report apart by their order. */
	if (format >= FORMAT_GO && view.nr_rows)
		qsort(view.rows, view.nr_rows, sizeof(*view.rows), by_index);
	excerpt_init(&excerpt, &view);
	print_excerpt(out, doc, &excerpt, format);
	report_left_out(&view, format);
	excerpt_free(&excerpt);
	view_free(&view);
	sides_free(&sides);
}

void report_document(FILE *out, const struct document *doc, enum format format)
{
	report_picked(out, doc, &(struct pick){ 0 }, format);
}

void report_warnings(const struct document *doc)
{
	struct comparison comparison;

	comparison_of_document(&comparison, doc);
	sides_say_notices(comparison.sides, doc->paired ? &comparison : NULL);
	comparison_free(&comparison);
}
