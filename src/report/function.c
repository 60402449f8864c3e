/* What --function prints: the rows that run a function, its callers and its lines. */
#include "analysis/function.h"
#include "analysis/metrics/instructions.h"
#include "report/comparison/comparison.h"
#include "report/report.h"

#include <math.h>

#define MOST_ROWS 10
#define ROWS_OF_A_CALLER 2

struct subject {
	const struct view *view;
	json_t *found; /* {"function", "rows": [{"name", "side", ...}]}, the dearest row first */
};

static json_t *find(const struct view *view)
{
	AUTO_JSON *by_row = json_object(), *costs = json_object();
	json_t *rows = json_array();
	AUTO_WORDS names = { 0 };

	for (const struct view_row *row = view->rows; row && row < view->rows + view->nr_rows;
	     row++) {
		AUTO_FREE char *title = row_title(row->name, row->tasks);
		AUTO_JSON *sides = json_array();

		for (size_t side = 0; side < view->sides->count; side++) {
			const struct saved_side *saved = &view->sides->at[side];
			AUTO_JSON *own = function_in_row(saved->result, view_cell(view, row, side),
							 view->pick.function);

			if (!own)
				continue;
			json_array_append_new(sides, json_pack("{so so}", "name", json_text(title),
							       "side", json_text(saved->label)));
			json_object_update(json_array_get(sides, json_array_size(sides) - 1), own);
			json_set_number(costs, title,
					fmax(totals_at(costs, title),
					     fmax(json_number_at(own, "inclusive"),
						  json_number_at(own, "instructions"))));
		}
		json_object_set(by_row, title, sides);
	}
	totals_names(&names, costs);
	for (size_t i = 0; i < names.count; i++)
		json_array_extend(rows, json_object_get(by_row, names.at[i]));
	return json_pack("{so so}", "function", json_text(view->pick.function), "rows", rows);
}

/* One that varies between boots is marked, so that no difference is read into it. */
static void amount_cell(struct table *table, const json_t *row, const json_t *object,
			const char *key)
{
	const double amount = json_number_at(object, key);
	AUTO_FREE char *text =
		xasprintf("%s%s", json_true_at(row, "exact") || !(amount > 0) ? "" : "~",
			  amount_text(amount).text);

	table_number(table, amount, text);
}

static void fill_rows(struct table *table, const struct subject *subject, size_t most)
{
	const json_t *rows = json_at(subject->found, "rows");

	table_column(table, "benchmark", "name", 0);
	table_column(table, subject->view->comparison ? "side" : NULL, "side", COLUMN_KEY);
	table_column(table, "calls", "calls", COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "instructions", "instructions", COLUMN_RIGHT);
	table_column(table, "with callees", "inclusive", COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, NULL, "exact", 0);
	for (size_t i = 0; i < json_array_size(rows) && i < most; i++) {
		const json_t *row = json_array_get(rows, i);

		table_row(table);
		table_text(table, json_text_at(row, "name"));
		table_text(table, json_text_at(row, "side"));
		amount_cell(table, row, row, "calls");
		amount_cell(table, row, row, "instructions");
		amount_cell(table, row, row, "inclusive");
		table_value(table, json_incref(json_at(row, "exact")));
	}
}

static void add_callers(struct blocks *blocks, const struct subject *subject)
{
	AUTO_JSON *index = json_object(), *sizes = json_object();
	const size_t most = subject->view->pick.full ? SIZE_MAX : MOST_ROWS;
	struct table table = { 0 };
	AUTO_WORDS callers = { 0 };
	const char *name;
	json_t *row, *value;
	size_t at;

	json_array_foreach(json_at(subject->found, "rows"), at, row) {
		json_object_foreach(json_at(row, "callers"), name, value) {
			AUTO_FREE char *title =
				xasprintf(json_is_null(value) ? "%s (inlined)" : "%s", name);

			index_add(index, title, json_text_at(row, "name"));
			json_set_number(sizes, title,
					(double)json_object_size(json_object_get(index, title)));
		}
	}
	totals_names(&callers, sizes);
	table_column(&table, "caller", NULL, 0);
	table_column(&table, "in", NULL, COLUMN_PROSE | COLUMN_LIST);
	for (size_t i = 0; i < callers.count && i < most; i++) {
		struct words rows = { 0 };

		totals_names(&rows, json_object_get(index, callers.at[i]));
		table_row(&table);
		table_text(&table, callers.at[i]);
		table_give(&table, words_take_some(&rows, ROWS_OF_A_CALLER));
	}
	add_table_if_any(blocks, &table, true);
	if (callers.count > most)
		add_note(blocks, "and %zu more callers with --full", callers.count - most);
}

static bool add_lines(struct blocks *blocks, const struct subject *subject, const json_t *row)
{
	const json_t *lines = json_at(row, "lines");
	const char *file = json_text_at(json_array_get(lines, 0), "file");
	struct table table = { 0 };

	if (!file)
		return false;
	add_gap(blocks);
	add_note(blocks, subject->view->comparison ? "%s in %s, on %s:" : "%s in %s:", file,
		 json_text_at(row, "name"), json_text_at(row, "side"));
	table_column(&table, "line", NULL, 0);
	table_column(&table, "instructions", NULL, COLUMN_RIGHT);
	table_column(&table, "with callees", NULL, COLUMN_RIGHT);
	table_column(&table, "calls", NULL, COLUMN_PROSE | COLUMN_LIST | COLUMN_OPTIONAL);
	for (size_t i = 0; i < json_array_size(lines); i++) {
		const json_t *line = json_array_get(lines, i);
		const bool elsewhere = !text_is(json_text_at(line, "file"), file);
		struct words calls = { 0 };

		json_words_at(line, "calls", &calls);
		table_row(&table);
		table_cell(&table, "%s%s%.0f", elsewhere ? json_text_at(line, "file") : "",
			   elsewhere ? ":" : "", json_number_at(line, "line"));
		amount_cell(&table, row, line, "instructions");
		amount_cell(&table, row, line, "inclusive");
		table_give(&table, words_take(&calls, ", "));
	}
	add_table(blocks, &table);
	return true;
}

static void function_blocks(struct blocks *blocks, const void *shown)
{
	const struct subject *subject = shown;
	const json_t *rows = json_at(subject->found, "rows");
	const json_t *first = json_at(json_array_get(rows, 0), "name");
	const size_t most =
		subject->view->pick.full ? SIZE_MAX : MOST_ROWS * subject->view->sides->count;
	bool has_lines = false;

	add_note(blocks, "%s, in one operation of each row that runs it:",
		 json_text_at(subject->found, "function"));
	add_gap(blocks);
	fill_rows(&add_block(blocks, BLOCK_TABLE, NULL, NULL)->table, subject, most);
	if (json_array_size(rows) > most)
		add_note(blocks, "and %zu more with --full", json_array_size(rows) - most);
	add_callers(blocks, subject);
	for (size_t i = 0; json_equal(json_at(json_array_get(rows, i), "name"), first); i++)
		has_lines |= add_lines(blocks, subject, json_array_get(rows, i));
	add_gap(blocks);
	add_note(blocks, "%s ~ marks what varies between boots.",
		 has_lines ? "Lines leave out no-ops; --only ROW gives those of another row."
			   : "For lines, count with a vmlinux that has CONFIG_DEBUG_INFO.");
}

static void function_records(struct table *table, const void *subject)
{
	fill_rows(table, subject, SIZE_MAX);
}

static json_t *function_json(const void *subject)
{
	return json_incref(((const struct subject *)subject)->found);
}

static int refuse(const struct view *view, struct error *err)
{
	const struct result *last = view->sides->at[view->sides->count - 1].result;
	AUTO_WORDS names = { 0 };

	functions_of_result(&names, last);

	const char *near = words_nearest(&names, view->pick.function);

	error_format(err, "--function: no row%s runs '%s'",
		     view->nr_rows < view_nr_all(view) ? " that is picked" : "",
		     view->pick.function);
	if (near && !text_is(near, view->pick.function))
		return error_set(err, "%s; did you mean '%s'?", err->text, near);
	return json_array_size(json_at(last->code, "places"))
		       ? -1
		       : error_set(err,
				   "%s, unless it is inlined, which only a vmlinux with debug "
				   "information shows",
				   err->text);
}

int report_function(FILE *out, const struct view *view, enum format format, struct error *err)
{
	static const struct report report = { function_blocks, function_records, function_json,
					      false };
	AUTO_JSON *found = find(view);

	if (!json_array_size(json_at(found, "rows")))
		return refuse(view, err);
	report_print(out, &report, &(struct subject){ view, found }, format);
	return 0;
}
