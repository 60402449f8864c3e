#include "plot/panel.h"

#include <math.h>

static size_t number_of(const struct panel *panel)
{
	return chart_count(panel->chart, "panels") + 1;
}

void panel_curve(struct panel *panel, size_t series, const char *name)
{
	panel->series = series;
	panel->joins = false;
	if (name)
		CHART_ADD(panel->chart, "keys", FIELD_NUMBER("panel", number_of(panel)),
			  FIELD_NUMBER("series", series), FIELD_TEXT("name", name));
}

void panel_point(struct panel *panel, double x, struct estimate y)
{
	const bool joins = panel->joins;

	panel->joins = isfinite(y.value);
	if (!panel->joins)
		return;
	axis_cover(&panel->x, x);
	axis_cover_estimate(&panel->y, y);
	CHART_ADD(panel->chart, "points", FIELD_NUMBER("panel", number_of(panel)),
		  FIELD_NUMBER("series", panel->series), FIELD_NUMBER("x", x),
		  FIELD_NUMBER("y", y.value), FIELD_NUMBER("low", y.low),
		  FIELD_NUMBER("high", y.high), FIELD_NUMBER("dot", !panel->no_dots),
		  FIELD_NUMBER("joined", joins));
}

void panel_guide(struct panel *panel, double x0, double y0, double x1, double y1, const char *label)
{
	axis_cover(&panel->x, x0);
	axis_cover(&panel->x, x1);
	axis_cover(&panel->y, y0);
	axis_cover(&panel->y, y1);
	CHART_ADD(panel->chart, "guides", FIELD_NUMBER("panel", number_of(panel)),
		  FIELD_NUMBER("x0", x0), FIELD_NUMBER("y0", y0), FIELD_NUMBER("x1", x1),
		  FIELD_NUMBER("y1", y1), FIELD_TEXT("label", label));
}

void panel_finish(struct panel *panel, const char *title)
{
	const size_t x = axis_finish(&panel->x, panel->chart);
	const size_t y = axis_finish(&panel->y, panel->chart);

	CHART_ADD(panel->chart, "panels", FIELD_TEXT("title", title), FIELD_NUMBER("x_axis", x),
		  FIELD_NUMBER("y_axis", y));
}
