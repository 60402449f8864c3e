/* Valgrind's profile format: each row stands in for a source file, and each side for an event. */
#include "report/export/export.h"
#include "report/head.h"
#include "result/counts.h"

#include <stdlib.h>

/* The format has only whole numbers, and a count can end in a half. */
#define OPS 2

static void print_line(FILE *out, const char *before, const char *text)
{
	AUTO_FREE char *plain = text_ascii(text);

	/* A name that starts with "(1)" would refer to another. */
	fprintf(out, "%s%s%s\n", before, *plain == '(' ? "_" : "", plain);
}

static void print_head(FILE *out, const struct document *doc)
{
	AUTO_WORDS labels = { 0 };

	document_labels(&labels, doc);
	fputs("# callgrind format\nversion: 1\ncreator: syscost\n"
	      "cmd: two operations of each benchmark\n",
	      out);
	for (size_t i = 0; i < doc->nr_results; i++) {
		if (doc->paired) {
			fprintf(out, "desc: Ir%zu", i + 1);
			print_line(out, ": ", labels.at[i]);
		}
		for (enum caption_line line = CAPTION_MACHINE; line < NR_CAPTION_LINES; line++) {
			AUTO_FREE char *text = head_caption(&doc->results[i], line);

			if (*text)
				print_line(out, "desc: Guest: ", text);
		}
	}
	if (doc->results[0].partial)
		fputs("desc: Notice: partial\n", out);
	fputs("events:", out);
	for (size_t i = 0; i < doc->nr_results; i++)
		fprintf(out, doc->paired ? " Ir%zu" : " Ir", i + 1);
	fputc('\n', out);
}

static const json_t *count_on(const struct result *result, const char *name)
{
	const struct row *row = result_find_row(result, name, as_copies(1));

	return row ? row->count : NULL;
}

static void print_row(FILE *out, const struct document *doc, const char *name)
{
	json_t *functions = json_object(), *value;
	const char *function;
	bool everywhere = true;

	for (size_t i = 0; i < doc->nr_results; i++) {
		everywhere &= count_on(&doc->results[i], name) != NULL;
		json_object_update(functions,
				   json_at(count_on(&doc->results[i], name), COUNT_FUNCTIONS));
	}
	/* The format has no way to say "not known", and 0 would be wrong. */
	print_line(out, everywhere ? "\nfl=" : "\n# not counted on every side: ", name);
	json_object_foreach(everywhere ? functions : NULL, function, value) {
		print_line(out, "fn=", function);
		fputc('0', out);
		for (size_t i = 0; i < doc->nr_results; i++)
			fprintf(out, " %.0f",
				OPS * count_part(count_on(&doc->results[i], name), COUNT_FUNCTIONS,
						 function)
						.value);
		fputc('\n', out);
	}
	json_decref(functions);
}

void export_callgrind(FILE *out, const struct view *view)
{
	AUTO_LISTING listing = view_listing(view, 0, true);

	print_head(out, view->sides->doc);
	for (size_t i = 0; i < listing.count; i++)
		print_row(out, view->sides->doc, listing.rows[i]->name);
}
