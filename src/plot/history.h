/* The rows of a history against time, with their steps. */
#pragma once

#include "plot/chart.h"
#include "report/history.h"

/* As plot_chart(). */
int history_chart(struct chart *chart, const struct history_view *view, struct error *err);
/* For a page. One that cannot be drawn gives a note and a warning. history may be NULL. */
void add_pictures(struct blocks *blocks, const struct view *view,
		  const struct history_view *history);
