/* From the tracks of a history to its steps, their causes, and what --fail-on makes of them. */
#include "analysis/history/history.h"
#include "analysis/judging.h"
#include "result/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CAUSES (OTHER_MACHINE | OTHER_KERNEL | OTHER_SETTING)
#define MOST_LEFT 0.25
#define ROUNDING 1e-6

/* The points of a track that are judged, as the series has them. */
struct track_values {
	const struct point **points;
	double *values;
	bool *marks;
};

/* For each run, how often a condition has changed so far. */
static size_t *count_changes(const struct history *history)
{
	size_t *changes = xcalloc(history->nr_runs, sizeof(*changes));

	for (size_t i = 1; i < history->nr_runs; i++) {
		const struct result *heads[] = { history->runs[i - 1].head, history->runs[i].head };

		changes[i] = changes[i - 1] + results_differ(heads, 2, CAUSES);
	}
	return changes;
}

static struct series take_values(struct track_values *sample, const struct track *track,
				 const size_t *changes)
{
	const struct point *last = NULL;
	size_t count = 0;

	sample->points = xcalloc(track->nr_points, sizeof(const struct point *));
	sample->values = xcalloc(track->nr_points, sizeof(*sample->values));
	sample->marks = xcalloc(track->nr_points, sizeof(*sample->marks));
	for (const struct point *at = track->points; at < track->points + track->nr_points; at++) {
		if (isnan(at->figure.value) || at->disturbed)
			continue;
		sample->values[count] = log(at->figure.value);
		sample->marks[count] =
			last && (changes[last->run] != changes[at->run] || last->form != at->form);
		sample->points[count++] = last = at;
	}
	return (struct series){ .values = sample->values, .marks = sample->marks, .count = count };
}

/* Another kernel means another boot, which then goes without saying. */
static void add_conditions(struct step *step, struct facts *facts)
{
	const bool other_kernel = facts_difference(facts, OTHER_KERNEL);

	for (const struct fact *fact = facts->at; fact < facts->at + facts->count; fact++) {
		if (!fact->differs || (other_kernel && fact->meaning == OTHER_BOOT))
			continue;
		step->by_machine &= fact->meaning == OTHER_BOOT;
		json_array_append_new(
			step->conditions,
			json_pack("{so so so so so}", "name", json_text(fact->name), "key",
				  json_text(fact->key), "topic",
				  json_text(fact->condition->topic == TOPIC_KERNEL ? "kernel"
										   : fact->name),
				  "before", json_text(fact->values[0]), "after",
				  json_text(fact->values[1])));
	}
	facts_free(facts);
}

static void find_cause(struct step *step, const struct history *history, const struct point *before,
		       const struct point *after)
{
	const struct result *heads[] = { history->runs[before->run].head,
					 history->runs[after->run].head };
	const struct row *forms[] = { history_form(history, before->form),
				      history_form(history, after->form) };
	struct facts facts;

	json_decref(step->conditions);
	step->conditions = json_array();
	step->by_machine = true;
	facts_of(&facts, heads, NULL, 2);
	add_conditions(step, &facts);
	facts_of(&facts, heads, forms, 2);
	add_conditions(step, &facts);
	step->by_machine &= json_at(heads[0]->host, "kernel.release") &&
			    json_at(heads[1]->host, "kernel.release");
}

/* Of something bad that began at this point of the track, or perhaps as early as that run. */
static enum step_status status_of(const struct history *history, const struct track *track,
				  const struct point *point, size_t earliest)
{
	const struct point *last = &track->points[track->nr_points - 1];
	const size_t recent = history->policy.recent;

	if (track->control)
		return STEP_HARMLESS;
	if (earliest < history->policy.accepted)
		return STEP_ACCEPTED;
	return (size_t)(last - point) < recent && history->nr_runs - last->run <= recent ? STEP_OPEN
											 : STEP_OLD;
}

/*
 * Whether later steps took it back, to within the threshold, or to within their margin if that is
 * a small part of it. Not in logarithms, since a count can be 0.
 */
static bool is_undone(const struct series *series, size_t index, double threshold)
{
	const double level = exp(series->steps[index].before);
	const double size = exp(series->steps[index].after) - level;
	double height = size;

	for (const struct shift *at = &series->steps[index + 1];
	     at < series->steps + series->nr_steps; at++) {
		const double margin = exp(at->after) - exp(at->before + at->size.low);

		height += exp(at->after) - exp(at->before);
		if (height <=
		    fmax(threshold * level, fmin(margin, MOST_LEFT * size)) + ROUNDING * size)
			return true;
	}
	return false;
}

static void add_steps(struct history *history, const struct track *track,
		      const struct series *series, const struct point *const *points)
{
	for (size_t i = 0; i < series->nr_steps; i++) {
		const struct shift *shift = &series->steps[i];
		struct step *step = PUSH(history->steps, history->nr_steps);

		*step = (struct step){
			.track = track,
			.run = points[shift->at]->run,
			.earliest = points[shift->earliest]->run,
			.latest = points[shift->latest]->run,
			.first = points[shift->first]->run,
			.last = points[shift->last]->run,
			.before = exp(shift->before),
			.after = exp(shift->after),
			.ratio = as_ratio(shift->size),
		};
		find_cause(step, history, points[shift->at - 1], points[shift->at]);
		/* The machine is blamed only if nothing changed wherever the step may lie. */
		if (step->by_machine)
			find_cause(step, history, points[shift->earliest - 1],
				   points[shift->latest]);
		if (shift->size.value > 0)
			step->status = is_undone(series, i, history->policy.threshold)
					       ? STEP_UNDONE
					       : status_of(history, track, points[shift->at],
							   step->earliest);
	}
}

static void add_doubts(struct history *history, const struct track *track,
		       const struct series *series, const struct point *const *points)
{
	for (size_t i = 0; i < series->nr_drifts; i++)
		history_notice(
			history, track, "drift",
			"drifted %s, with no clear step; 'syscost plot --kind trend' shows how",
			series->drifts[i].value > 0 ? "up" : "down");
	if (track->points[track->nr_points - 1].disturbed)
		history_notice(history, track, NOTICE_CONTENTION,
			       "the last run is left out, since other work competed for the CPU");
	if (series->last_stray > 0 && points[series->count - 1]->run + 1 == history->nr_runs)
		history_notice(
			history, track, "unconfirmed",
			"well above the usual in the last run, which is not yet enough to tell "
			"a step from chance");
}

static bool same_row(const struct track *a, const struct track *b)
{
	return same_tasks(a->tasks, b->tasks) && !strcmp(a->name, b->name);
}

static bool goes_on_elsewhere(const struct history *history, const struct track *track)
{
	for (const struct track *at = history->tracks; at < history->tracks + history->nr_tracks;
	     at++)
		if (same_row(at, track) &&
		    at->points[at->nr_points - 1].run > track->points[track->nr_points - 1].run)
			return true;
	return false;
}

static void check_end(struct history *history, const struct track *track)
{
	const struct point *last = &track->points[track->nr_points - 1], *first = last;

	while (first > track->points && first[-1].status != ROW_MEASURED)
		first--;
	if (last->status == ROW_MEASURED || first == track->points ||
	    goes_on_elsewhere(history, track))
		return;
	if (last->status == ROW_FAILED)
		*PUSH(history->failures, history->nr_failures) =
			(struct failure){ track, first->run,
					  status_of(history, track, first, first->run) };
	else
		history_notice(history, track, "lapsed", "no longer measured, since %s: %s",
			       run_file_name(&history->runs[first->run]),
			       track->reason ?: "no reason given");
}

static void say_other_work(struct history *history, const struct track *track,
			   const struct track *other)
{
	const struct result *heads[] = { &history->heads.results[other->work],
					 &history->heads.results[track->work] };
	const struct row *forms[] = { history_form(history, other->form),
				      history_form(history, track->form) };
	AUTO_FACTS facts;

	facts_of(&facts, heads, track->work == other->work ? forms : NULL, 2);

	const struct fact *fact = facts_difference(&facts, OTHER_WORK);

	if (fact)
		history_notice(
			history, track, "work",
			"runs that differ in %s (%s against %s) did other work, and are judged "
			"apart",
			fact->name, fact->values[0], fact->values[1]);
}

static void check_work(struct history *history, const struct track *track)
{
	for (const struct track *other = history->tracks; other < track; other++) {
		if (same_row(other, track)) {
			say_other_work(history, track, other);
			return;
		}
	}
}

static int by_run_and_size(const void *a, const void *b)
{
	const struct step *left = a, *right = b;
	const double left_size = fabs(log(left->ratio.value));
	const double right_size = fabs(log(right->ratio.value));

	if (left->run != right->run)
		return left->run < right->run ? -1 : 1;
	if (left_size != right_size)
		return left_size > right_size ? -1 : 1;
	return (left->track > right->track) - (left->track < right->track);
}

void history_judge(struct history *history, struct history_policy policy)
{
	AUTO_FREE struct track_values *samples = xcalloc(history->nr_tracks + 1, sizeof(*samples));
	AUTO_FREE struct series *all = xcalloc(history->nr_tracks + 1, sizeof(*all));
	AUTO_FREE size_t *changes = count_changes(history);
	const bool has_ranges = rules_of(history->metric)->has_ranges;

	history->policy = policy;
	for (size_t i = 0; i < history->nr_tracks; i++)
		all[i] = take_values(&samples[i], &history->tracks[i], changes);
	if (!has_ranges)
		steps_find(all, history->nr_tracks, log1p(policy.threshold));
	for (size_t i = 0; i < history->nr_tracks; i++) {
		struct track *track = &history->tracks[i];

		track->judged = has_ranges ? count_steps_find(&all[i], history, samples[i].points)
					   : all[i].count >= STEPS_LEAST_VALUES;
		track->drifts = all[i].nr_drifts > 0;
		add_steps(history, track, &all[i], samples[i].points);
		add_doubts(history, track, &all[i], samples[i].points);
		check_end(history, track);
		check_work(history, track);
		if (!track->judged && all[i].count)
			history_notice(
				history, track, "few-runs",
				has_ranges ? "not judged: too few runs, or too few boots that agree"
					   : "not judged: that takes %d undisturbed runs",
				STEPS_LEAST_VALUES);
		free(all[i].steps);
		free(all[i].drifts);
		free(samples[i].points);
		free(samples[i].values);
		free(samples[i].marks);
	}
	if (history->nr_steps)
		qsort(history->steps, history->nr_steps, sizeof(*history->steps), by_run_and_size);
}
