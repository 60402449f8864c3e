/* Rows whose names differ in one number, as curves over that number. */
#include "plot/panel.h"
#include "plot/plot.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where in a name a parameter's number lies. */
struct sweep_span {
	size_t start, end;
};

struct sweep_point {
	const struct view_row *row;
	double x;
	char *key;    /* "size" */
	char *curve;  /* "tlb/getpid/pages=4k/size=N" */
	char *panel;  /* "tlb/getpid" */
	size_t order; /* where its panel first appears */
};

static size_t number_length(const char *text)
{
	const size_t length = strspn(text, "0123456789");

	return length <= 15 && (!text[length] || text[length] == '/') ? length : 0;
}

static size_t count_siblings(const struct view *view, const struct view_row *row,
			     struct sweep_span span)
{
	size_t count = 0;

	for (size_t i = 0; i < view->nr_rows; i++) {
		const char *other = view->rows[i].name;

		if (!same_tasks(view->rows[i].tasks, row->tasks) ||
		    strncmp(other, row->name, span.start))
			continue;

		const size_t length = number_length(other + span.start);

		count += length && !strcmp(other + span.start + length, row->name + span.end);
	}
	return count;
}

/* Of several numbers, the one that takes most values, or else the last. Empty if none varies. */
static struct sweep_span swept_span(const struct view *view, const struct view_row *row)
{
	struct sweep_span best = { 0 };
	size_t most = 2;

	for (const char *at = row->name; (at = strchr(at, '='));) {
		const size_t start = (size_t)(++at - row->name);
		const struct sweep_span span = { start, start + number_length(at) };
		const size_t count = span.end > start ? count_siblings(view, row, span) : 0;

		if (count >= most) {
			most = count;
			best = span;
		}
	}
	return best;
}

bool sweep_has(const struct view *view, const struct view_row *row)
{
	return swept_span(view, row).end > 0;
}

static bool suits(const struct view *view)
{
	for (size_t i = 0; i < view->nr_rows; i++)
		if (sweep_has(view, &view->rows[i]))
			return true;
	return false;
}

static bool is_size(const char *key)
{
	return strstr(key, "size") || strstr(key, "bytes");
}

/* Where the path component that holds this place begins. */
static size_t component_start(const char *name, size_t at)
{
	while (at && name[at - 1] != '/')
		at--;
	return at;
}

/* The length of what comes before a name's parameters. */
static int stem_length(const char *name)
{
	const size_t start = component_start(name, strcspn(name, "="));

	return start ? (int)start - 1 : 0;
}

/* Colours tell either results or variants apart, so with several results variants get panels. */
static struct sweep_point make_point(const struct view *view, const struct view_row *row,
				     struct sweep_span span)
{
	const char *name = row->name;
	const size_t key_at = component_start(name, span.start - 1);
	AUTO_FREE char *pattern = xasprintf("%.*sN%s", (int)span.start, name, name + span.end);
	struct sweep_point point = {
		.row = row,
		.x = strtod(name + span.start, NULL),
		.key = xstrndup(name + key_at, span.start - 1 - key_at),
		.curve = row_title(pattern, row->tasks),
	};

	point.panel = view->comparison || !stem_length(name)
			      ? xstrdup(point.curve)
			      : xstrndup(name, (size_t)stem_length(name));
	return point;
}

static bool share_panel(const struct sweep_point *a, const struct sweep_point *b)
{
	return !strcmp(a->panel, b->panel) && is_size(a->key) == is_size(b->key);
}

static int by_place(const void *a, const void *b)
{
	const struct sweep_point *left = a, *right = b;
	const int curves = strverscmp(left->curve, right->curve);

	if (left->order != right->order)
		return left->order < right->order ? -1 : 1;
	return curves ? curves : (left->x > right->x) - (left->x < right->x);
}

static void add_curves(struct panel *panel, const struct view *view, size_t side,
		       const struct sweep_point *points, size_t count, bool less_twin)
{
	const bool several = strcmp(points[0].curve, points[count - 1].curve) != 0;
	size_t series = side;

	for (size_t i = 0; i < count; i++) {
		const struct row *cell = view_cell(view, points[i].row, side);
		const char *variant = points[i].curve + strlen(points[i].panel);

		if (!i || strcmp(points[i].curve, points[i - 1].curve))
			panel_curve(panel, ++series, several ? variant + (*variant == '/') : NULL);
		axis_tick(&panel->x, points[i].x, NULL);
		panel_point(panel, points[i].x,
			    less_twin && cell
				    ? row_twin_difference_ns(view->sides->at[side].result, cell)
				    : view_time_ns(cell));
	}
}

/* With a twin's name, the panel shows the paired difference from it. */
static void add_panel(struct chart *chart, const struct view *view,
		      const struct sweep_point *points, size_t count, const char *twin)
{
	struct words keys = { 0 };

	for (size_t i = 0; i < count; i++)
		words_add_once(&keys, points[i].key);

	const bool several = strcmp(points[0].curve, points[count - 1].curve) != 0;
	const char *name = several ? points[0].panel : points[0].curve;
	AUTO_FREE char *x_title = words_take(&keys, " or ");
	AUTO_FREE char *title =
		twin ? xasprintf("%s minus %.*s", name, stem_length(twin) ?: 100, twin)
		     : xstrdup(name);
	struct panel panel = {
		.chart = chart,
		.x = { .title = x_title,
		       .unit = is_size(points[0].key) ? AXIS_BYTES : AXIS_NUMBER,
		       .scale = AXIS_LOG_IF_WIDE },
		.y = { .title = twin ? "paired difference per operation" : "time per operation",
		       .unit = AXIS_NS,
		       .scale = twin ? AXIS_SIGNED_LOG : AXIS_LOG_IF_WIDE },
	};

	for (size_t side = 0; side < view->sides->count; side++)
		add_curves(&panel, view, side, points, count, twin != NULL);
	panel_finish(&panel, title);
}

static void add_panels(struct chart *chart, const struct view *view,
		       const struct sweep_point *points, size_t count, json_t *omitted)
{
	const char *twin = NULL;

	for (size_t i = 0; i < count; i++) {
		for (size_t side = 0; side < view->sides->count; side++) {
			const struct row *cell = view_cell(view, points[i].row, side);

			if (!row_has_time(cell))
				view_omit(omitted, view, points[i].row, side, NULL);
			else if (cell->twin)
				twin = cell->twin;
		}
	}
	add_panel(chart, view, points, count, NULL);
	if (twin)
		add_panel(chart, view, points, count, twin);
}

/* Sorted by panel, curve and number. */
static struct sweep_point *find_points(const struct view *view, size_t *count, json_t *omitted)
{
	struct sweep_point *points = xcalloc(view->nr_rows, sizeof(*points));

	*count = 0;
	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct sweep_span span = swept_span(view, &view->rows[i]);

		if (!span.end) {
			index_add(omitted, "not part of a sweep", view->rows[i].name);
			continue;
		}

		struct sweep_point *point = &points[(*count)++];

		*point = make_point(view, &view->rows[i], span);
		while (!share_panel(point, &points[point->order]))
			point->order++;
	}
	qsort(points, *count, sizeof(*points), by_place);
	return points;
}

static void draw(struct chart *chart, const struct view *view)
{
	json_t *omitted = json_object();
	size_t count;
	AUTO_FREE struct sweep_point *points = find_points(view, &count, omitted);

	view_add_legend(view, chart);
	view_say_intervals(view, chart);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && points[end].order == points[first].order)
			end++;
		add_panels(chart, view, points + first, end - first, omitted);
	}
	caption_rows(chart, "Not drawn: ", omitted);
	for (size_t i = 0; i < count; i++) {
		free(points[i].key);
		free(points[i].curve);
		free(points[i].panel);
	}
}

const struct plot_kind plot_sweep = {
	.name = "sweep",
	.title = "Sweeps",
	.script = "curves.gp",
	.max_cells = MAX_CURVES,
	.suits = suits,
	.needs = "rows whose names differ in a number, as from 'syscost run io/read'",
	.draw = draw,
};
