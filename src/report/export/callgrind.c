/*
 * Valgrind's profile format, in which each side is an event. Without lines, a row stands in for a
 * source file. With them it follows the name of each function, as a caller does in callgrind's own.
 */
#include "report/export/export.h"
#include "report/head.h"
#include "result/code.h"

#include <math.h>

/* One row on all sides. */
struct profile {
	FILE *out;
	const char *row;
	size_t nr_sides;
	json_t *files;	 /* by function; empty without lines */
	json_t *lines;	 /* by function: [[side, file, line, instructions, callee, calls], ...] */
	json_t *own;	 /* by function: an amount for each side, that no line has taken */
	json_t *callees; /* by function and callee: likewise, and then the calls */
};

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

static json_t *entry_in(json_t *object, const char *key, json_t *(*create)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, create());
	return json_object_get(object, key);
}

static void add_at(json_t *amounts, size_t index, double amount)
{
	while (json_array_size(amounts) <= index)
		json_array_append_new(amounts, json_integer(0));
	json_array_set_new(amounts, index,
			   json_number(json_number_at_index(amounts, index) + amount));
}

static json_t *call_between(const struct profile *profile, const char *caller, const char *callee)
{
	return entry_in(entry_in(profile->callees, caller, json_object), callee, json_array);
}

/* A call has one number of times for all events, which is that of the last side to make it. */
static void add_tree(struct profile *profile, const struct node *root, size_t side)
{
	const size_t times = profile->nr_sides;

	for_each_node(node, root) {
		add_at(entry_in(profile->own, node->name, json_array), side,
		       node->own.of[MEASURE_OWN].value);
		if (node->caller == root)
			continue;

		json_t *amounts = call_between(profile, node->caller->name, node->name);

		if (json_number_at_index(amounts, side) == 0)
			add_at(amounts, times, -json_number_at_index(amounts, times));
		add_at(amounts, side, node_inclusive(node).value);
		add_at(amounts, times, node->own.of[MEASURE_CALLS].value);
	}
}

/* The sides make a call from different lines, and so it has one only if there is one side. */
static void add_spots(struct profile *profile, const struct spots *spots, size_t side)
{
	for (size_t i = 0; i < spots->count; i++) {
		const struct spot *spot = &spots->at[i];
		const struct place *place = &spot->chain[spot->length - 1];
		const char *function = spot->chain->function;

		if (!json_object_get(profile->own, function) ||
		    (spot->callee && profile->nr_sides > 1))
			continue;
		json_set_text(profile->files, function, spot->chain->file);
		json_array_append_new(entry_in(profile->lines, function, json_array),
				      json_pack("[isifof]", (int)side, place->file,
						(int)place->line, spot->instructions,
						json_text(spot->callee), spot->calls));
		if (spot->callee)
			add_at(call_between(profile, function, spot->callee), 1, -spot->calls);
		add_at(spot->callee ? call_between(profile, function, spot->callee)
				    : json_object_get(profile->own, function),
		       side, -spot->instructions);
	}
}

static void print_function(const struct profile *profile, const char *file_key,
			   const char *name_key, const char *function)
{
	const bool has_lines = json_object_size(profile->files);
	AUTO_FREE char *name = xasprintf(has_lines ? "%s'%s" : "%s", function, profile->row);

	print_line(profile->out, file_key,
		   has_lines ? json_string_value(json_object_get(profile->files, function)) ?: "???"
			     : profile->row);
	print_line(profile->out, name_key, name);
}

static void print_call(const struct profile *profile, const char *callee, double calls)
{
	print_function(profile, "cfi=", "cfn=", callee);
	/*
	 * One that began before the sample has none, and with 0 its cost would pass for the
	 * caller's.
	 */
	fprintf(profile->out, "calls=%.0f 0\n", fmax(EXPORTED_OPS * calls, 1));
}

static void print_costs(const struct profile *profile, double line, const json_t *amounts)
{
	fprintf(profile->out, "%.0f", line);
	for (size_t i = 0; i < profile->nr_sides; i++)
		fprintf(profile->out, " %.0f",
			fmax(EXPORTED_OPS * json_number_at_index(amounts, i), 0));
	fputc('\n', profile->out);
}

static bool has_cost(const struct profile *profile, const json_t *amounts)
{
	for (size_t i = 0; i < profile->nr_sides; i++)
		if (EXPORTED_OPS * json_number_at_index(amounts, i) >= 0.5)
			return true;
	return false;
}

static void print_body(const struct profile *profile, const char *function)
{
	const char *file = json_string_value(json_object_get(profile->files, function)), *callee;
	json_t *amounts, *line;
	size_t index;

	print_function(profile, "fl=", "fn=", function);
	print_costs(profile, 0, json_object_get(profile->own, function));
	json_object_foreach(json_object_get(profile->callees, function), callee, amounts) {
		if (!has_cost(profile, amounts))
			continue;
		print_call(profile, callee, json_number_at_index(amounts, profile->nr_sides));
		print_costs(profile, 0, amounts);
	}
	json_array_foreach(json_object_get(profile->lines, function), index, line) {
		AUTO_JSON *own = json_array();

		if (!text_is(file, json_string_value(json_array_get(line, 1))))
			print_line(profile->out,
				   "fi=", file = json_string_value(json_array_get(line, 1)));
		if (json_is_string(json_array_get(line, 4)))
			print_call(profile, json_string_value(json_array_get(line, 4)),
				   json_number_at_index(line, 5));
		add_at(own, (size_t)json_number_at_index(line, 0), json_number_at_index(line, 3));
		print_costs(profile, json_number_at_index(line, 2), own);
	}
}

static void print_row(FILE *out, const struct view *view, const struct view_row *row,
		      json_t *totals)
{
	AUTO_JSON *files = json_object(), *lines = json_object(), *own = json_object(),
		  *callees = json_object();
	AUTO_FREE char *title = row_title(row->name, row->tasks);
	struct profile profile = { out, title, view->sides->count, files, lines, own, callees };
	const char *function;
	json_t *value;

	for (size_t side = 0; side < profile.nr_sides; side++) {
		AUTO_TREE *root = export_tree(view, row, side);

		/* The format has no way to say "not known", and 0 would be wrong. */
		if (!root) {
			print_line(out, "\n# not counted on every side: ", title);
			return;
		}

		AUTO_SPOTS spots = spots_of(view->sides->at[side].result->code,
					    view_cell(view, row, side)->count);

		add_tree(&profile, root, side);
		add_spots(&profile, &spots, side);
	}
	for (size_t side = 0; side < profile.nr_sides; side++)
		add_at(totals, side, count_total(view_cell(view, row, side)->count).value);
	fputc('\n', out);
	json_object_foreach(own, function, value)
		print_body(&profile, function);
}

void export_callgrind(FILE *out, const struct view *view)
{
	AUTO_JSON *totals = json_array();

	print_head(out, view->sides->doc);
	for (size_t i = 0; i < view->nr_rows; i++)
		print_row(out, view, &view->rows[i], totals);
	fputs("\ntotals:", out);
	for (size_t side = 0; side < view->sides->count; side++)
		fprintf(out, " %.0f", EXPORTED_OPS * json_number_at_index(totals, side));
	fputc('\n', out);
}
