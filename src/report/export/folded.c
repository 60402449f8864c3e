/* Stacks with their costs, as flamegraph.pl and speedscope read them. The row is the outermost. */
#include "report/export/export.h"

#include <string.h>

struct node *export_tree(const struct view *view, const struct view_row *row, size_t side)
{
	const struct row *cell = view_cell(view, row, side);
	const char *name;
	json_t *value;

	if (!cell || !cell->count)
		return NULL;

	struct node *root = tree_of(cell->count);

	if (root)
		return root;
	root = tree_new();
	json_object_foreach(json_at(cell->count, COUNT_FUNCTIONS), name, value)
		node_callee(root, name)->own.of[MEASURE_OWN] =
			count_part(cell->count, COUNT_FUNCTIONS, name);
	return root;
}

static char *with_frame(const char *stack, const char *name)
{
	AUTO_FREE char *plain = text_ascii(name);

	for (char *at = plain; (at = strchr(at, ';'));)
		*at = ':';
	return xasprintf("%s%s%s", stack, *stack ? ";" : "", plain);
}

/* A call is NULL on a side that lacks it. */
/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static void print_stacks(FILE *out, const char *stack, const struct node *const calls[2],
			 size_t nr_sides)
{
	double own[2];

	for (size_t side = 0; side < 2; side++)
		own[side] = calls[side] ? EXPORTED_OPS * calls[side]->own.of[MEASURE_OWN].value : 0;
	if (own[0] + own[1] >= 0.5)
		fprintf(out, nr_sides > 1 ? "%s %.0f %.0f\n" : "%s %.0f\n", stack, own[0], own[1]);
	for (size_t side = 0; side < 2; side++) {
		for (const struct node *callee = calls[side] ? calls[side]->first : NULL; callee;
		     callee = callee->next) {
			const struct node *const both[2] = { node_find(calls[0], callee->name),
							     node_find(calls[1], callee->name) };
			AUTO_FREE char *deeper = with_frame(stack, callee->name);

			if (!side || !both[0])
				print_stacks(out, deeper, both, nr_sides);
		}
	}
}

void export_folded(FILE *out, const struct view *view)
{
	const size_t nr_sides = view->sides->count;

	for (const struct view_row *row = view->rows; row && row < view->rows + view->nr_rows;
	     row++) {
		AUTO_TREE *first = export_tree(view, row, 0),
			  *second = nr_sides > 1 ? export_tree(view, row, 1) : NULL;
		AUTO_FREE char *title = row_title(row->name, row->tasks),
			       *stack = with_frame("", title);

		/* The format has no way to say "not known", and 0 would be wrong. */
		if (first && (second || nr_sides == 1))
			print_stacks(out, stack, (const struct node *[]){ first, second },
				     nr_sides);
		else if (first || second)
			say_warning("%s is left out, since only one side has counted it", title);
	}
}
