/* The call tree of one row, indented, with a bar for each function's inclusive cost. */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"
#include "plot/plot.h"
#include "plot/rows.h"

#include <math.h>
#include <sys/param.h>

#define MOST_LINES 45
#define DEEPEST_INDENT 24
#define LONGEST_NAME 32
/* A change counts for so much more than a cost, in choosing what to draw. */
#define WEIGHT_OF_CHANGE 50

/* In the order of the palette: blue, orange and green. */
enum {
	SERIES_SAME = 1,
	SERIES_MORE,
	SERIES_FEWER,
	SERIES_VARIES,
};

struct line {
	const char *name;
	size_t depth;
	struct estimate cost; /* on the side, or else on the baseline */
	double change;	      /* NAN if it varies by as much as it differs */
	double weight;	      /* no less than that of any below it */
};

struct drawing {
	struct line *lines;
	size_t count;
	bool compares;
};

static struct line line_for(const struct drawing *drawing, const struct node *const both[2])
{
	const struct estimate none = { 0 }, before = both[0] ? node_inclusive(both[0]) : none;
	const struct estimate after = both[1] ? node_inclusive(both[1]) : none;
	const bool exact = drawing->compares && counts_are_exact(before, after);
	const double change = exact || (drawing->compares && counts_are_apart(before, after))
				      ? after.value - before.value
				      : NAN;

	return (struct line){ .cost = after.value > 0 ? after : before,
			      .change = change,
			      .weight = fmax(before.value, after.value) +
					(!isnan(change) ? WEIGHT_OF_CHANGE * fabs(change) : 0) };
}

/* Gives the largest weight among what it has added. */
/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static double add_callees(struct drawing *drawing, const struct node *const nodes[2], size_t depth)
{
	double largest = 0;

	for (size_t side = 2; side--;) {
		for (const struct node *callee = nodes[side] ? nodes[side]->first : NULL; callee;
		     callee = callee->next) {
			const struct node *const both[2] = { node_find(nodes[0], callee->name),
							     node_find(nodes[1], callee->name) };
			const size_t at = drawing->count;

			if (!side && both[1])
				continue;
			*PUSH(drawing->lines, drawing->count) = line_for(drawing, both);

			const double below = add_callees(drawing, both, depth + 1);
			struct line *line = &drawing->lines[at];

			line->name = callee->name;
			line->depth = depth;
			line->weight = fmax(line->weight, below);
			largest = fmax(largest, line->weight);
		}
	}
	return largest;
}

static int by_weight(const void *a, const void *b)
{
	const double left = *(const double *)a, right = *(const double *)b;

	return (left < right) - (left > right);
}

/* Lines are drawn if they are heavier than this. */
static double least_weight(const struct drawing *drawing, size_t most)
{
	AUTO_FREE double *weights = xcalloc(drawing->count + 1, sizeof(*weights));

	for (size_t i = 0; i < drawing->count; i++)
		weights[i] = drawing->lines[i].weight;
	qsort(weights, drawing->count, sizeof(*weights), by_weight);
	return weights[MIN(most, drawing->count)];
}

static void draw_line(struct rows *rows, const struct line *line, bool compares)
{
	char indent[2 * DEEPEST_INDENT + 1] = "";

	for (size_t i = 0; i < MIN(line->depth, DEEPEST_INDENT); i++)
		indent[2 * i] = '.', indent[2 * i + 1] = ' ';

	AUTO_FREE char *name = xasprintf("%s%.*s", indent, LONGEST_NAME, line->name);
	const size_t series = isnan(line->change) ? SERIES_VARIES
			      : line->change > 0  ? SERIES_MORE
			      : line->change < 0  ? SERIES_FEWER
						  : SERIES_SAME;

	rows_add(rows, name);
	rows_line(rows, amount_text(line->cost.value).text);
	rows_note(rows, line->change != 0 ? signed_text(line->change).text : "");
	rows_mark(rows, compares ? series : SERIES_SAME,
		  (struct estimate){ line->cost.value, NAN, NAN });
}

static bool has_trees(const struct view *view, const struct view_row *row, size_t side)
{
	const struct row *base = view_cell(view, row, sides_baseline(view->sides, side)),
			 *cell = view_cell(view, row, side);

	return base && cell && json_is_array(json_at(base->count, COUNT_CALLS)) &&
	       json_is_array(json_at(cell->count, COUNT_CALLS));
}

/* The row and the side that rank highest. NULL if none has a tree. */
static const struct view_row *choose(const struct view *view, size_t *chosen_side)
{
	const struct view_row *chosen = NULL;
	struct rank best = { 0 };
	const struct change *cause;

	for (const struct view_row *row = view->rows; row && row < view->rows + view->nr_rows;
	     row++) {
		for (size_t side = view->comparison != NULL; side < view->sides->count; side++) {
			const struct rank rank =
				side ? rank_of_change(
					       comparison_at(view->comparison, row->index, side),
					       &cause)
				     : row->rank;

			if (has_trees(view, row, side) &&
			    (!chosen || rank_compare(rank, best) < 0)) {
				chosen = row;
				best = rank;
				*chosen_side = side;
			}
		}
	}
	return chosen;
}

static bool suits(const struct view *view)
{
	size_t side;

	return choose(view, &side) != NULL;
}

static void introduce(struct chart *chart, const struct view *view, const struct view_row *row,
		      const struct change *change)
{
	static const char *const legend[] = { "same", "more", "fewer", "varies" };
	AUTO_FREE char *blame = change ? count_blame(change, SIZE_MAX) : NULL;

	if (!change)
		chart_say(chart, CHART_SUBTITLE, "%s.", row->name);
	else
		chart_say(chart, CHART_SUBTITLE, "%s, from %s to %s: %s%s%s.", row->name,
			  view->sides->at[change->against].label,
			  view->sides->at[change->side].label, verdict_name(change->verdict),
			  *blame ? ", for " : "", blame);
	chart_say(chart, CHART_SUBTITLE, "Each function includes what it calls.%s%s",
		  change ? " One that no longer runs has its old cost." : "",
		  view->nr_rows > 1 ? " --only ROW draws another row." : "");
	for (size_t i = 0; change && i < ARRAY_SIZE(legend); i++)
		chart_series(chart, legend[i]);
}

static void draw(struct chart *chart, const struct view *view)
{
	size_t side = 0, drawn = 0;
	const struct view_row *row = choose(view, &side);
	const struct change *change =
		side ? comparison_at(view->comparison, row->index, side) : NULL;
	/*
	 * A row that is held back for its boots, or for what it ran, shows no change here either.
	 */
	const bool compares =
		change && !change->obstacle && !change->samples_to_settle && change->samples > 1;
	AUTO_TREE *before = NULL, *after = NULL;
	struct drawing drawing = { .compares = compares };
	struct rows rows = { .chart = chart,
			     .axis = { .title = "kernel instructions per operation" } };

	if (compares)
		trees_of_change(change, &before, &after);
	else
		after = tree_of(view_cell(view, row, side)->count);
	add_callees(&drawing, (const struct node *[]){ before, after }, 0);

	const double least =
		least_weight(&drawing, view->pick.top == TOP_ALL ? MAX_LINES : MOST_LINES);

	introduce(chart, view, row, change);
	for (size_t i = 0; i < drawing.count; i++) {
		if (drawing.lines[i].weight > least) {
			draw_line(&rows, &drawing.lines[i], change != NULL);
			drawn++;
		}
	}
	if (!drawn) {
		rows_add(&rows, "");
		rows_remark(&rows, "It does not enter the kernel.");
	}
	if (drawn < drawing.count)
		chart_say(chart, CHART_SUBTITLE,
			  "Left out: %zu smaller calls. --top all draws them too.",
			  drawing.count - drawn);
	axis_finish(&rows.axis, chart);
	free(drawing.lines);
}

const struct plot_kind plot_calls = {
	.name = "calls",
	.title = "Call tree",
	.script = "bars.gp",
	.max_cells = SIZE_MAX,
	.suits = suits,
	.needs = "a count that has recorded calls",
	.draw = draw,
	.of_counts = &plot_calls,
};
