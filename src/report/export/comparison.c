/* A comparison as JSON and CSV. */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"
#include "analysis/reach.h"
#include "analysis/unixbench_contrasts.h"
#include "report/head.h"
#include "report/layout.h"

#include <string.h>

static void add_reach_keys(json_t *root, const struct comparison *comparison)
{
	AUTO_JSON *all = json_array(), *outcomes = json_object();

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		json_t *reach = reach_of_side(comparison, side);

		json_array_extend(all, reach);
		if (reach)
			json_set_text(outcomes, comparison->labels.at[side],
				      reach_name(reach_outcome(reach)));
	}
	json_object_set(root, "reach", json_object_size(outcomes) ? all : json_null());
	json_object_set(root, "reached", json_object_size(outcomes) ? outcomes : json_null());
}

void add_count_keys(json_t *root, const struct view *view)
{
	static const char *const keys[] = { "functions", "causes", "inlining", "directories" };
	const struct changes *shown = &view->shown;

	json_object_set_new(root, "series", json_boolean(view->sides->series));
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		json_object_set_new(root, keys[i], json_array());
	for (size_t side = 1; side < view->sides->count; side++) {
		json_t *causes = causes_of_side(shown->at, shown->count, side, false);
		json_t *const lists[] = { counts_by_function(shown->at, shown->count, side), causes,
					  causes_of_side(shown->at, shown->count, side, true),
					  causes_by_directory(causes, view->comparison, side) };

		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			json_array_extend(json_at(root, keys[i]), lists[i]);
			json_decref(lists[i]);
		}
	}
	add_reach_keys(root, view->comparison);
}

static json_t *geomean_json(const struct comparison *comparison, const struct geomean *mean)
{
	json_t *object = json_object();

	json_set_text(object, "group", mean->group);
	tasks_write(object, mean->tasks);
	json_set_text(object, "side", comparison->labels.at[mean->side]);
	json_set_number(object, "rows", (double)mean->nr_rows);
	json_set_number(object, "ratio", mean->ratio);
	json_set_number(object, "throughput_percent", 100 / mean->ratio);
	return object;
}

static json_t *tally_json(const struct comparison *comparison, size_t side)
{
	const struct tally tally = comparison_tally(comparison, side);
	json_t *object = json_object();

	json_set_text(object, "side", comparison->labels.at[side]);
	for (size_t i = 0; i < ARRAY_SIZE(tally.at); i++) {
		char *key = xstrdup(tally.at[i].name), *space = strchr(key, ' ');

		if (space)
			*space = '_';
		json_set_number(object, key, (double)tally.at[i].count);
		free(key);
	}
	return object;
}

static json_t *changes_json(const struct changes *changes, const struct export_field *fields)
{
	json_t *list = json_array();

	for (size_t i = 0; i < changes->count; i++)
		json_array_append_new(list, item_json(fields, changes->at[i], 0));
	return list;
}

static void add_comparison(json_t *root, const struct view *view, const struct changes *indexed)
{
	const struct comparison *comparison = view->comparison;
	const struct layout *layout = layout_of(view->metric);
	json_t *tallies = json_array(), *geomeans = json_array();
	AUTO_NOTICES all = { 0 };

	for (size_t i = 0; i < comparison->nr_geomeans; i++)
		json_array_append_new(geomeans, geomean_json(comparison, &comparison->geomeans[i]));
	for (size_t side = 1; side < comparison->nr_sides; side++)
		json_array_append_new(tallies, tally_json(comparison, side));
	sides_notices(&all, view->sides, comparison, NULL);

	json_set_text(root, "baseline", comparison->labels.at[0]);
	json_set_number(root, "threshold", comparison->threshold);
	json_set_text(root, "sample", sampling_name(comparison->sampling));
	json_set_number(root, "samples_needed", (double)comparison->samples_needed);
	json_object_set_new(root, "partial", json_boolean(comparison->partial));
	json_object_set_new(root, "emulated", json_boolean(comparison->emulated));
	notices_write(root, &comparison->notices, "comparison");
	json_object_set_new(root, "notices", notices_json(&all, NULL));
	json_object_set_new(root, "tally", tallies);
	json_set_number(root, "left_out", (double)(comparison->nr_rows - view->nr_rows));
	json_object_set_new(root, "comparisons", changes_json(&view->shown, layout->fields));
	if (layout->add_keys)
		layout->add_keys(root, view);
	json_object_set_new(root, "metrics", changes_json(&view->others, other_fields));
	json_object_set_new(root, "geomeans", geomeans);
	json_object_set_new(root, "indexes", ub_contrasts_json(indexed->at, indexed->count));
}

json_t *findings_json(const struct view *view)
{
	if (!view->comparison)
		return NULL;

	json_t *root = json_object();

	if (is_attribution(view->sides->doc)) {
		AUTO(attribution_free) struct attribution attribution;

		attribution_of(&attribution, view->sides->doc);
		json_object_set_new(root, "attribution", attribution_json(&attribution));
	}
	add_comparison(root, view, &view->all);
	return root;
}

json_t *comparison_json(const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	json_t *root = json_object(), *columns = json_array();
	AUTO_NOTICES all = { 0 };

	for (size_t i = 0; i < comparison->nr_sides; i++)
		json_array_append_new(
			columns, json_pack("{so sO}", "label", json_text(comparison->labels.at[i]),
					   "host", comparison->results[i]->host ?: json_null()));
	add_comparison(root, view, &view->shown);
	sides_notices(&all, view->sides, comparison, NULL);
	json_object_set_new(root, "warnings", warnings_json(&all, comparison->nr_sides));
	json_object_set_new(root, "differences",
			    differences_json(comparison->results, comparison->nr_sides));
	json_object_set_new(root, "columns", columns);
	return root;
}

void comparison_records(struct table *table, const struct view *view)
{
	const struct export_field *fields = layout_of(view->metric)->fields;

	item_record(table, fields, NULL, view->comparison);
	for (size_t i = 0; i < view->shown.count; i++)
		item_record(table, fields, view->shown.at[i], view->comparison);
}
