/* From the tracks of a history to its steps, their causes, and what --fail-on makes of them. */
#include "analysis/history/history.h"
#include "analysis/judging.h"
#include "result/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LEFT 0.25
#define ROUNDING 1e-6

/* The points of a track that are judged, as the series has them. */
struct track_values {
	const struct point **points;
	double *values;
	bool *marks;
};

/* For each run, how often a condition has changed so far in its series. */
static size_t *count_changes(const struct history *history)
{
	const struct history_run *runs = history->runs;
	size_t *changes = xcalloc(history->nr_runs, sizeof(*changes));
	AUTO_FREE size_t *last = xcalloc(history->series.count + 1, sizeof(*last));

	for (size_t i = 0; i < history->nr_runs; i++) {
		const size_t before = last[runs[i].series];
		const struct result *heads[] = { runs[before].head, runs[i].head };

		if (runs[i].place)
			changes[i] = changes[before] + results_differ(heads, 2, CAUSES);
		last[runs[i].series] = i;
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

void step_find_cause(struct step *step, const struct history *history, const struct point *before,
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

enum step_status history_status(const struct history *history, const struct track *track,
				size_t age, size_t earliest)
{
	const size_t recent = history->policy.recent;
	const size_t since = history->nr_runs - track->points[track->nr_points - 1].run;

	if (track->control)
		return STEP_HARMLESS;
	if (track->ignored)
		return STEP_IGNORED;
	if (earliest < history->policy.accepted)
		return STEP_ACCEPTED;
	return age < recent && since <= recent * (history->series.count ?: 1) ? STEP_OPEN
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

static bool total_steps_at(const struct history *history, const struct track *track, size_t run)
{
	for (size_t i = history->nr_steps; i-- && history->steps[i].track == track;)
		if (!history->steps[i].event && history->steps[i].run == run &&
		    (history->steps[i].ratio.value < 1 ||
		     history->steps[i].status != STEP_HARMLESS))
			return true;
	return false;
}

static void add_steps(struct history *history, const struct track *track,
		      const struct series *series, const struct point *const *points,
		      enum count_event event)
{
	const double threshold = event == OF_TOTAL ? history->policy.threshold : 0;
	/* Of times, smaller steps are not found at all. */
	const double tolerated = rules_of(history->metric)->has_ranges ? log1p(threshold) : 0;
	const struct point *last = &track->points[track->nr_points - 1];

	for (size_t i = 0; i < series->nr_steps; i++) {
		const struct shift *shift = &series->steps[i];
		const size_t age = (size_t)(last - points[shift->at]);

		/* The cheaper events matter only where the total says nothing. */
		if (event >= NR_STALLING_EVENTS && event != OF_TOTAL &&
		    total_steps_at(history, track, points[shift->at]->run))
			continue;

		struct step *step = PUSH(history->steps, history->nr_steps);

		*step = (struct step){
			.track = track,
			.run = points[shift->at]->run,
			.earliest = points[shift->earliest]->run,
			.latest = points[shift->latest]->run,
			.first = points[shift->first]->run,
			.last = points[shift->last]->run,
			.previous = points[shift->earliest - 1]->run,
			.next = points[shift->at + (shift->at < shift->last)]->run,
			.event = event == OF_TOTAL ? NULL : &count_events[event],
			.before = exp(shift->before),
			.after = exp(shift->after),
			.ratio = as_ratio(shift->size),
		};
		step_find_cause(step, history, points[shift->at - 1], points[shift->at]);
		/* The machine is blamed only if nothing changed wherever the step may lie. */
		if (step->by_machine)
			step_find_cause(step, history, points[shift->earliest - 1],
					points[shift->latest]);
		if (shift->size.value > tolerated)
			step->status =
				is_undone(series, i, threshold)
					? STEP_UNDONE
					: history_status(history, track, age, step->earliest);
	}
}

static bool event_occurs(const struct point *const *points, size_t count, enum count_event event)
{
	for (size_t i = 0; i < count; i++)
		if (points[i]->events[event].high > 0)
			return true;
	return false;
}

static void add_event_steps(struct history *history, const struct track *track, size_t count,
			    const struct point *const *points)
{
	for (enum count_event event = 0; event < NR_COSTLY_EVENTS; event++) {
		struct series series = { .count = count };

		if (!event_occurs(points, count, event))
			continue;
		count_steps_find(&series, history, points, event);
		add_steps(history, track, &series, points, event);
		free(series.steps);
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
	if (series->last_stray > 0 && !history->runs[points[series->count - 1]->run].nr_later)
		history_notice(
			history, track, "unconfirmed",
			"well above the usual in the last run, which is not yet enough to tell "
			"a step from chance");
}

bool tracks_are_of_one_row(const struct track *a, const struct track *b)
{
	return a->series == b->series && same_tasks(a->tasks, b->tasks) &&
	       !strcmp(a->name, b->name);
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
		if (tracks_are_of_one_row(other, track)) {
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
	if (left->track != right->track)
		return left->track < right->track ? -1 : 1;
	return strcmp(left->event ? left->event->key : "", right->event ? right->event->key : "");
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

		track->judged =
			has_ranges ? count_steps_find(&all[i], history, samples[i].points, OF_TOTAL)
				   : all[i].count >= STEPS_LEAST_VALUES;
		track->drifts = all[i].nr_drifts > 0;
		add_steps(history, track, &all[i], samples[i].points, OF_TOTAL);
		if (has_ranges)
			add_event_steps(history, track, all[i].count, samples[i].points);
		shared_steps_find(history, track);
		add_doubts(history, track, &all[i], samples[i].points);
		history_find_failure(history, track);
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
	if (has_ranges)
		count_steps_blame(history);
}
