#include "plot/page.h"

#include "plot/gnuplot.h"
#include "plot/history.h"
#include "plot/kinds.h"
#include "report/attribution.h"
#include "report/comparison.h"
#include "report/excerpt.h"
#include "report/facts.h"
#include "report/html.h"
#include "report/notices.h"
#include "report/parts.h"
#include "report/run.h"
#include "report/summary.h"

#include <stdlib.h>
#include <string.h>

/* With more rows, all plots but the first start folded, or the tables would be far out of sight. */
#define FEW_ROWS 40
#define MOST_MOVES 15

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" "
	"content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	"body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;\n"
	"  max-width: 64em; margin: 0 auto; padding: 1em 1.5em 3em; overflow-wrap: anywhere }\n"
	"h1 { font-size: 1.6em; margin-bottom: .3em }\n"
	"h2 { font-size: 1.3em; margin-top: 1.8em; border-bottom: 1px solid #ccc }\n"
	"nav a { margin-right: 1.2em; color: #0072b2 }\n"
	"summary { font-weight: 600; cursor: pointer; margin: .7em 0 }\n"
	"img { max-width: 100%; border: 1px solid #e3e3e3 }\n"
	".notice { color: #c22a00; font-weight: 600 }\n"
	".table { overflow-x: auto; margin: 1em 0 }\n"
	"table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
	"th, td { padding: .2em .7em; text-align: left; vertical-align: top; white-space: nowrap "
	"}\n"
	"th { border-bottom: 1px solid #888 }\n"
	"tbody tr:nth-child(odd) { background: #f4f5f7 }\n"
	".gap td { border-top: 1px solid #ccc }\n"
	".number { text-align: right }\n"
	".prose { white-space: normal; min-width: 10em }\n"
	"</style>\n";

static void open_fold(FILE *out, const char *title, bool unfolded)
{
	html_print(out, unfolded ? "<details open><summary>" : "<details><summary>", title,
		   "</summary>\n");
}

/* As an image, a picture can neither run a script nor clash with the ids of another. */
static void print_image(FILE *out, const char *svg, const char *title)
{
	html_print(out, "<img alt=\"", title, "\" src=\"data:image/svg+xml,");
	for (const unsigned char *c = (const unsigned char *)svg; *c; c++)
		if (*c < ' ' || *c > '~' || strchr("\"#%&<>", *c))
			fprintf(out, "%%%02X", *c);
		else
			fputc(*c, out);
	fputs("\">\n", out);
}

/* Takes the chart. If filling it has failed, err says why. */
static void print_chart(FILE *out, struct chart *chart, bool failed, const struct plot_kind *kind,
			bool unfolded, struct error *err)
{
	size_t length;
	char *svg = failed ? NULL : chart_draw(chart, "svg", &length, err);

	if (svg) {
		open_fold(out, kind->title, unfolded);
		print_image(out, svg, kind->title);
		fputs("</details>\n", out);
	} else {
		note_print(out, FORMAT_HTML, "There is no %s plot: %s.", kind->name, err->text);
		say_warning("the page has no %s plot: %s", kind->name, err->text);
	}
	free(svg);
	chart_free(chart);
}

static void print_plot(FILE *out, const struct plot_kind *kind, const struct view *view,
		       bool unfolded)
{
	struct chart chart = { 0 };
	struct error err;

	print_chart(out, &chart, plot_chart(&chart, kind, view, &err), plot_kind_in(kind, view),
		    unfolded, &err);
}

static void print_plots(FILE *out, const struct view *view, const struct history_view *history)
{
	/* A trend is drawn only where it is the first choice, since it implies an order. */
	const struct plot_kind *const others[] = { &plot_change,  &plot_bars,  &plot_cost,
						   &plot_scaling, &plot_sweep, &plot_latency };
	const struct plot_kind *first = plot_kind_for(view);
	struct chart trend = { 0 };
	struct error err;

	fputs("<h2 id=\"plots\">Plots</h2>\n", out);
	if (chart_check_gnuplot(NULL, &err)) {
		note_print(out, FORMAT_HTML, "There are none, since %s.", err.text);
		say_warning("the page has tables only, since %s", err.text);
		return;
	}
	if (history)
		print_chart(out, &trend, history_chart(&trend, history, &err), &plot_trend, true,
			    &err);
	print_plot(out, first, view, !history);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (others[i] != first && view->nr_rows && plot_kind_suits(others[i], view) &&
		    (others[i] != &plot_bars ||
		     (view->comparison && view->comparison->metric == time_metric)))
			print_plot(out, others[i], view, view->nr_rows <= FEW_ROWS);
}

static void print_results(FILE *out, const struct sides *sides, const struct document *shown)
{
	fputs("<h2 id=\"results\">Results</h2>\n", out);
	for (size_t i = 0; i < sides->count; i++) {
		const struct saved_side *side = &sides->at[i];

		open_fold(out, side->label, sides->count == 1);
		if (side->is_directory)
			note_print(out, FORMAT_HTML, "Merged from %zu run%s.", side->nr_runs,
				   side->nr_runs == 1 ? "" : "s");
		report_run(out, &shown->results[i], FORMAT_HTML);
		fputs("</details>\n", out);
	}
}

static void print_hosts(FILE *out, const struct sides *sides)
{
	fputs("<h2 id=\"hosts\">Hosts</h2>\n", out);
	for (size_t i = 0; i < sides->count; i++) {
		open_fold(out, sides->at[i].label, sides->count == 1);
		host_print(out, sides->at[i].result->host, FORMAT_HTML);
		fputs("</details>\n", out);
	}
}

static void print_top(FILE *out, const struct view *view, const struct history_view *history,
		      const struct words *banners, bool has_warnings)
{
	const struct comparison *comparison = view->comparison;
	const struct saved_side *first = &view->sides->at[0];
	char *title = history	   ? xstrdup(history->history->label)
		      : comparison ? words_join(&comparison->labels, ", ")
				   : xstrdup(first->label);

	fputs(head, out);
	html_print(out, "<title>syscost: ", title, "</title>\n");
	html_print(out, "<h1>syscost: ", title, "</h1>\n");
	fprintf(out,
		"<nav>%s<a href=\"#plots\">Plots</a> %s<a href=\"#results\">Results</a> "
		"<a href=\"#hosts\">Hosts</a></nav>\n",
		has_warnings ? "<a href=\"#warnings\">Warnings</a> " : "",
		comparison ? "<a href=\"#comparison\">Comparison</a> " : "");
	for (size_t i = 0; i < banners->count; i++)
		html_print(out, "<p class=\"notice\">", banners->at[i], "</p>\n");
	free(title);
}

void report_page(FILE *out, const struct view *view, const struct history_view *history)
{
	const bool attributes = plot_kind_suits(&plot_mitigations, view);
	struct words banners = { 0 }, warnings = { 0 };
	struct notices all = { 0 };
	struct excerpt excerpt;

	excerpt_init(&excerpt, view);
	sides_notices(&all, view->sides, view->comparison, NULL);
	if (history)
		history_notices(&all, history);
	notices_sentences(&banners, &all, view->sides->count, true);
	notices_sentences(&warnings, &all, view->sides->count, false);
	print_top(out, view, history, &banners, warnings.count > 0);
	if (history)
		report_history(out, history, FORMAT_HTML);
	else if (view->comparison && !attributes)
		summary_print(out, &excerpt.comparison, MOST_MOVES, FORMAT_HTML);
	else
		print_left_out(out, view->nr_rows, view_nr_all(view), FORMAT_HTML);
	if (warnings.count) {
		fputs("<h2 id=\"warnings\">Warnings</h2>\n", out);
		print_notes(out, &warnings, FORMAT_HTML);
	}
	print_plots(out, view, history);
	if (view->comparison) {
		fputs("<h2 id=\"comparison\">Comparison</h2>\n", out);
		if (attributes)
			report_attribution(out, view->sides->paired, excerpt.doc.results,
					   FORMAT_HTML);
		else
			comparison_print_details(out, &excerpt.comparison, FORMAT_HTML);
	}
	print_results(out, view->sides, &excerpt.doc);
	print_hosts(out, view->sides);
	excerpt_free(&excerpt);
	fputs("</html>\n", out);
	notices_free(&all);
	words_free(&banners);
	words_free(&warnings);
}
