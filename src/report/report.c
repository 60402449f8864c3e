/* Which report a view gets. */
#include "report/report.h"

#include "report/comparison/comparison.h"
#include "report/head.h"
#include "report/layout.h"
#include "result/store.h"

static bool attributes(const struct view *view)
{
	return view->sides->doc && is_attribution(view->sides->doc);
}

static void view_blocks(struct blocks *blocks, const void *subject)
{
	const struct view *view = subject;
	AUTO_LISTING first = view_listing(view, 0, false);

	if (attributes(view)) {
		add_attribution(blocks, view, view->sides->doc);
	} else if (view->comparison) {
		add_banners(blocks, view->comparison->partial, view->comparison->emulated);
		layout_of(view->metric)
			->add_answer(blocks, view, view->pick.full ? ROOM_FULL : ROOM_SCREEN);
		if (view_has_tables(view))
			add_details(blocks, view);
	} else {
		result_blocks(blocks, &first);
	}
}

static void commit_blocks(struct blocks *blocks, const void *view)
{
	add_commit_lines(blocks, view);
}

static void view_records(struct table *table, const void *subject)
{
	const struct view *view = subject;
	AUTO_LISTING first = view_listing(view, 0, false);

	if (attributes(view))
		attribution_records(table, view);
	else if (view->comparison)
		comparison_records(table, view);
	else
		result_records(table, &first);
}

static json_t *view_json(const void *subject)
{
	const struct view *view = subject;

	if (!view->sides->doc)
		return comparison_json(view);

	AUTO_JSON *findings = findings_json(view);

	return document_json(view->sides->doc, findings);
}

int report_view(FILE *out, struct view *view, const struct pick *pick, enum format format,
		struct error *err)
{
	const struct report report = { format == FORMAT_COMMIT ? commit_blocks : view_blocks,
				       view_records, view_json, view->sides->doc };

	if (pick->function) {
		view_pick(view, pick);
		return report_function(out, view, format, err);
	}
	/* A part of these would be read back as the whole, and give other scores. */
	if (format != FORMAT_UNIXBENCH && (format != FORMAT_JSON || view->comparison))
		view_pick(view, pick);
	else if (pick_is_active(pick))
		say_warning("this format holds the whole result, so no row is left out or moved");
	if (formats[format].export)
		formats[format].export(out, view);
	else
		report_print(out, &report, view, format);
	say_left_out(view->nr_rows, view_nr_all(view), format);
	return 0;
}
