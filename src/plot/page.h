/* One HTML page with hosts, tables and plots, which needs no other file and runs no script. */
#pragma once

#include "report/history.h"
#include "report/view.h"

/*
 * A plot that cannot be drawn is left out, with the reason on the page and on stderr. A
 * history, unless it is NULL, comes before the view.
 */
void report_page(FILE *out, const struct view *view, const struct history_view *history);
