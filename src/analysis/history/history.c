/* Gathers the runs of a history. A year of them must fit in memory, so no run is kept whole. */
#include "analysis/history/history.h"

#include "result/conditions.h"
#include "result/counts.h"
#include "result/fields.h"
#include "result/metrics.h"
#include "result/shared.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DAY_S 86400

void history_notice(struct history *history, const struct track *track, const char *code,
		    const char *format, ...)
{
	char *text = FORMAT_ARGUMENTS(format);

	*PUSH(history->notices.at, history->notices.count) =
		(struct notice){ xstrdup(code), text, xstrdup(track ? track->name : "files"), NULL,
				 track != NULL };
}

void history_leave_out(struct history *history, const char *format, ...)
{
	AUTO_FREE char *why = FORMAT_ARGUMENTS(format);

	history_notice(history, NULL, "left-out", "left out: %s", why);
	history->nr_left_out++;
}

const struct row *history_form(const struct history *history, size_t form)
{
	return &history->forms.results->rows[form];
}

char *track_title(const struct track *track)
{
	AUTO_FREE char *row = row_title(track->name, track->tasks);

	return xasprintf(track->series ? "%s (%s)" : "%s", row, track->series);
}

const char *run_file_name(const struct history_run *run)
{
	return basename(run->path);
}

/* Of an ISO 8601 date, with or without a time and a zone. NAN for any other text. */
static double seconds_of(const char *text)
{
	struct tm parts = { 0 };
	const char *at = text ? strptime(text, "%Y-%m-%d", &parts) : NULL;

	if (at && (*at == 'T' || *at == ' '))
		at = strptime(at + 1, "%H:%M:%S", &parts);
	if (at && *at == '.')
		at += 1 + strspn(at + 1, "0123456789");
	if (at && *at)
		at = strptime(at, "%z", &parts);

	const long offset_s = parts.tm_gmtoff;

	return at && !*at ? (double)(timegm(&parts) - offset_s) : NAN;
}

static size_t add_form(struct history *history, const struct row *row)
{
	struct result *forms = history->forms.results ?: document_add_result(&history->forms);
	struct row *form = result_add_row(forms, row->name, row->tasks);

	fields_copy_kept(row_fields, form, row);
	form->facts = json_incref(row->facts);
	form->status = row->status;
	return forms->nr_rows - 1;
}

/* Gives false if the row did other work. One that was not measured lacks its conditions. */
static bool join_track(struct history *history, struct track *track, const struct row *row)
{
	const struct row *form = history_form(history, track->form);
	struct facts facts;

	if (row->status != ROW_MEASURED)
		return true;
	facts_of(&facts, NULL, (const struct row *[]){ form, row }, 2);

	const bool joins = !facts_difference(&facts, OTHER_WORK);

	if (joins && (form->status != ROW_MEASURED || facts_difference(&facts, ~0U)))
		track->form = add_form(history, row);
	facts_free(&facts);
	return joins;
}

static struct track *track_for(struct history *history, const struct row *row, size_t work)
{
	AUTO_FREE char *key =
		xasprintf("%zu %u %d %s", work, row->tasks.count, row->tasks.threaded, row->name);
	json_t *places = json_object_get(history->tracks_by_key, key);

	if (!places)
		json_object_set_new_nocheck(history->tracks_by_key, key, places = json_array());
	for (size_t i = json_array_size(places); i--;) {
		struct track *track = &history->tracks[(size_t)json_number_at_index(places, i)];

		if (join_track(history, track, row))
			return track;
	}
	json_array_append_new(places, json_number((double)history->nr_tracks));

	struct track *track = PUSH(history->tracks, history->nr_tracks);

	track->form = add_form(history, row);
	track->name = history_form(history, track->form)->name;
	track->tasks = row->tasks;
	track->control = row->control;
	track->work = work;
	return track;
}

/* The instructions that come and go with where the linker puts code. */
static double placement_of(const json_t *count)
{
	json_t *functions = json_at(count, COUNT_FUNCTIONS), *nops = json_at(count, COUNT_NOPS);
	double sum = totals_sum(nops);
	const char *name;
	json_t *value;

	json_object_foreach(functions, name, value)
		if (function_is_placement(name))
			sum += json_number_value(value) - totals_at(nops, name);
	return sum;
}

static struct estimate *events_of(const json_t *count)
{
	struct estimate *events = xcalloc(NR_COSTLY_EVENTS, sizeof(*events));

	for (size_t i = 0; i < NR_COSTLY_EVENTS; i++)
		events[i] = count_part(count, COUNT_EVENTS, count_events[i].key);
	return events;
}

static void add_point(struct history *history, const struct row *row, size_t work)
{
	struct track *track = track_for(history, row, work);
	AUTO_JSON *shared = json_deep_copy(json_at(row->count, COUNT_SHARED));
	json_t *last = track->nr_points ? track->points[track->nr_points - 1].shared : NULL;

	/* Without the lines of source, most runs have what the one before had. */
	for_each_shared(item, shared)
		json_object_clear(json_at(item.at, SHARED_PLACES));
	*PUSH(track->points, track->nr_points) = (struct point){
		.figure = row->count ? count_total(row->count)
				     : (struct estimate){ row->ns_per_op, row->low, row->high },
		.run = (unsigned int)history->nr_runs - 1,
		.form = (unsigned int)track->form,
		.status = row->status,
		.disturbed = row_waiting(row) >= DISTURBED,
		.boots = (float)count_boots(row->count),
		.placement = (float)placement_of(row->count),
		.events = row->count ? events_of(row->count) : NULL,
		.shared = json_incref(json_equal(shared, last) ? last : shared),
	};
	if (row->reason) {
		free(track->reason);
		track->reason = xstrdup(row->reason);
	}
}

static size_t work_of(const struct history *history, const struct result *head)
{
	size_t tried = SIZE_MAX;

	for (size_t i = history->nr_tracks; i--;) {
		if (history->tracks[i].work == tried)
			continue;
		tried = history->tracks[i].work;
		if (!results_differ(
			    (const struct result *[]){ &history->heads.results[tried], head }, 2,
			    OTHER_WORK))
			return tried;
	}
	return history->nr_runs;
}

int history_add(struct history *history, const char *path, const struct result *run,
		struct error *err)
{
	if (history->nr_runs && result_metric(run) != history->metric)
		return error_set(err,
				 "%s holds %s, but %s holds %s; give each kind a directory of its "
				 "own",
				 path, rules_of(result_metric(run))->several, history->runs->path,
				 rules_of(history->metric)->several);
	if (run->partial) {
		history_leave_out(history, "%s: it was interrupted", path);
		return 0;
	}
	if (result_miscount(run)) {
		history_leave_out(history, "%s: %s", path, result_miscount(run));
		return 0;
	}
	if (!fingerprints_add(&history->seen, run)) {
		history_notice(history, NULL, "copy",
			       "%s is a copy of another run, and is not counted again", path);
		return 0;
	}

	struct result *head = document_add_result(&history->heads);

	fields_copy_kept(result_fields, head, run);
	head->emulated = run->emulated;
	head->imported = json_incref(run->imported);

	const size_t work = work_of(history, head);
	const struct history_run kept = { .path = xstrdup(path),
					  .started_s = seconds_of(run->started),
					  .arrival = history->nr_runs };

	*PUSH(history->runs, history->nr_runs) = kept;
	history->metric = result_metric(run);
	history->tracks_by_key = history->tracks_by_key ?: json_object();
	for (size_t i = 0; i < run->nr_rows; i++)
		add_point(history, &run->rows[i], work);
	return 0;
}

/* Those without a time come last. */
static int by_start(const void *a, const void *b)
{
	const struct history_run *left = a, *right = b;
	const double left_s = fmin(left->started_s, INFINITY);
	const double right_s = fmin(right->started_s, INFINITY);

	if (left_s != right_s)
		return left_s < right_s ? -1 : 1;
	return (left->arrival > right->arrival) - (left->arrival < right->arrival);
}

int points_by_run(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return (left->run > right->run) - (left->run < right->run);
}

static void drop_undated(struct history *history)
{
	if (isnan(history->runs->started_s)) {
		history_notice(
			history, NULL, "order",
			"the runs do not say when they began, so they are taken in the order "
			"of their names");
		return;
	}
	while (isnan(history->runs[history->nr_runs - 1].started_s)) {
		AUTO_FREE char *path = history->runs[--history->nr_runs].path;

		history_leave_out(history,
				  "%s: it has no \"started\" like 2018-01-04T09:00:00Z, to "
				  "place it among the others",
				  path);
	}
}

/* They would count as the newest for ever. If all are, it is this machine's clock that is wrong. */
static void drop_future(struct history *history)
{
	const double tomorrow_s = (double)time(NULL) + DAY_S;

	while (history->runs->started_s <= tomorrow_s &&
	       history->runs[history->nr_runs - 1].started_s > tomorrow_s) {
		struct history_run *run = &history->runs[--history->nr_runs];

		history_leave_out(history, "%s: it is dated %.10s, in the future", run->path,
				  run->head->started);
		history->nr_future++;
		free(run->path);
	}
}

/* Disturbed runs are left out, unless nearly all are: then that is how the row runs. */
static void bear_disturbance(struct track *track)
{
	size_t disturbed = 0;

	for (size_t i = 0; i < track->nr_points; i++)
		disturbed += track->points[i].disturbed;
	for (size_t i = 0; 10 * disturbed >= 9 * track->nr_points && i < track->nr_points; i++)
		track->points[i].disturbed = false;
}

static void point_free(struct point *point)
{
	free(point->events);
	json_decref(point->shared);
}

void history_order(struct history *history)
{
	size_t *places = xcalloc(history->nr_runs, sizeof(*places)), kept = 0;

	qsort(history->runs, history->nr_runs, sizeof(*history->runs), by_start);
	for (size_t i = 0; i < history->nr_runs; i++) {
		places[history->runs[i].arrival] = i;
		history->runs[i].head = &history->heads.results[history->runs[i].arrival];
	}
	drop_undated(history);
	drop_future(history);
	for (size_t i = 0; i < history->nr_tracks; i++) {
		struct track *track = &history->tracks[i];

		for (size_t j = 0; j < track->nr_points; j++)
			track->points[j].run = (unsigned int)places[track->points[j].run];
		qsort(track->points, track->nr_points, sizeof(*track->points), points_by_run);
		while (track->nr_points &&
		       track->points[track->nr_points - 1].run >= history->nr_runs)
			point_free(&track->points[--track->nr_points]);
		if (track->nr_points) {
			history->tracks[kept++] = *track;
		} else {
			free(track->points);
			free(track->reason);
		}
	}
	history->nr_tracks = kept;
	free(places);
	history_part_series(history);
	for (size_t i = 0; i < history->nr_tracks; i++)
		bear_disturbance(&history->tracks[i]);
}

int history_runs_until(const struct history *history, const char *text, size_t *count,
		       struct error *err)
{
	const double day_s =
		isnan(history->runs->started_s) || strchr(text, ':') ? NAN : seconds_of(text);

	*count = 0;
	for (size_t i = 0; i < history->nr_runs; i++)
		if (history->runs[i].started_s < day_s + DAY_S ||
		    !strcmp(run_file_name(&history->runs[i]), basename(text)))
			*count = i + 1;
	if (*count || !isnan(day_s))
		return 0;
	return error_set(err, "'%s' is neither a run in %s nor a day of its runs, like 2018-01-04",
			 text, history->label);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->nr_runs; i++)
		free(history->runs[i].path);
	for (size_t i = 0; i < history->nr_tracks; i++) {
		for (size_t j = 0; j < history->tracks[i].nr_points; j++)
			point_free(&history->tracks[i].points[j]);
		free(history->tracks[i].points);
		free(history->tracks[i].reason);
	}
	for (size_t i = 0; i < history->nr_steps; i++) {
		json_decref(history->steps[i].conditions);
		json_decref(history->steps[i].functions);
		json_decref(history->steps[i].causes);
		json_decref(history->steps[i].shared);
	}
	words_free(&history->series);
	free(history->label);
	free(history->runs);
	free(history->tracks);
	free(history->steps);
	free(history->failures);
	free(history->seen.at);
	notices_free(&history->notices);
	document_free(&history->heads);
	document_free(&history->forms);
	json_decref(history->tracks_by_key);
	*history = (struct history){ 0 };
}
