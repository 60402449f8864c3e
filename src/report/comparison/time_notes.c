#include "report/comparison/comparison.h"
#include "report/result/sections.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>

struct sample_range {
	size_t fewest, most;
};

/* The numbers of samples behind the ratios that have an interval, or behind those without. */
static struct sample_range samples_range(const struct changes *changes, bool with_interval)
{
	struct sample_range range = { SIZE_MAX, 0 };

	for (size_t i = 0; i < changes->count; i++) {
		const struct change *change = changes->at[i];

		if (!change->obstacle && !isnan(change->ratio.low) == with_interval) {
			range.fewest = MIN(range.fewest, change->samples);
			range.most = MAX(range.most, change->samples);
		}
	}
	return range;
}

static struct figure range_text(struct sample_range range)
{
	struct figure made;

	snprintf(made.text, sizeof(made.text), range.fewest == range.most ? "%zu" : "%zu to %zu",
		 range.fewest, range.most);
	return made;
}

void note_method(struct words *notes, const struct comparison *comparison,
		 const struct changes *changes)
{
	static const char *const samples[] = {
		[SAMPLING_PAIRS] = "interleaved pairs",
		[SAMPLING_RUNS] = "runs a side",
		[SAMPLING_BOOTS] = "boots a side",
	};
	const struct sample_range range = samples_range(changes, true);

	if (!range.most)
		return;
	words_add(notes, "From %s %s; %s. Threshold: %g%%.", range_text(range).text,
		  comparison->pairs_of_boots ? "pairs of boots" : samples[comparison->sampling],
		  comparison->nr_compared > 1 ? "the intervals hold together at 95%"
					      : "the interval holds at 95%",
		  100 * comparison->threshold);
	if (comparison->adaptive)
		words_add(notes, "Rows in doubt got more pairs, and the intervals allow for that.");
	if (comparison->in_blocks)
		words_add(notes, "The sides did not alternate, so drift may pass for a change.");
}

static void note_unsettled(struct words *notes, const struct comparison *comparison,
			   const struct changes *changes)
{
	bool open = false;

	for (size_t i = 0; i < changes->count; i++) {
		const struct change *change = changes->at[i];

		open |= change->verdict == VERDICT_INCONCLUSIVE && !isnan(change->ratio.low);
		if (change->obstacle != OBSTACLE_SIDE_WORK)
			continue;

		AUTO_FREE char *note =
			xasprintf("%s has no verdicts, since %s.",
				  comparison->labels.at[change->side], change->reason);

		words_add_once(notes, note);
	}
	if (open)
		words_add(notes,
			  "To settle an inconclusive row, measure anew with about that many %ss%s.",
			  sampling_name(comparison->sampling),
			  comparison->sampling == SAMPLING_PAIRS ? " (--pairs)" : " a side");
}

static void note_too_few(struct words *notes, const struct comparison *comparison,
			 const struct changes *changes)
{
	const struct sample_range range = samples_range(changes, false);
	const char *sample = sampling_name(comparison->sampling);
	const size_t needed = comparison->samples_needed;

	if (range.fewest == SIZE_MAX)
		return;
	if (comparison->sampling == SAMPLING_PAIRS) {
		words_add(notes,
			  "An interval takes at least %zu pairs in a table of this size; rows "
			  "without one have %s.%s",
			  needed, range_text(range).text,
			  comparison->adaptive
				  ? " What such a row could hide holds at 95% for it alone."
				  : "");
		return;
	}
	words_add(notes,
		  "A descriptive row has no verdict: %s %s%s a side cannot tell a change from "
		  "drift. For verdicts use 'syscost ab', or compare directories of at least %zu "
		  "%ss each, measured in alternation ('syscost run -o DIR/').",
		  range_text(range).text, sample, range.most == 1 ? "" : "s", needed, sample);
}

static void note_columns(struct words *notes, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	bool control = false, overall = false;

	for (size_t i = 0; !pick_is_active(&view->pick) && i < comparison->nr_geomeans; i++) {
		const struct geomean *mean = &comparison->geomeans[i];

		control |= mean->of_controls;
		overall |= !mean->group && mean->nr_rows > 1;
	}
	words_add(notes, "Changes are in time per operation, so + is slower.%s",
		  control && overall ? " Geometric means have no interval, and the overall one "
				       "leaves out the controls."
				     : "");
}

static void note_boots(struct words *notes, const struct comparison *comparison)
{
	const struct sides *sides = comparison->sides;

	words_add(notes, "The %s differ %s %s, so all runs of one boot count once%s.",
		  sides->kernels_differ ? "kernels, boot parameters or mitigations" : "boots",
		  sides->cause ? "between the baseline and" : "within",
		  comparison->labels.at[sides->cause],
		  comparison->nr_sides > 2 ? ", in every column" : "");
}

void time_notes(struct words *notes, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	const struct changes *changes = &view->shown;
	AUTO_LISTING baseline = whole_listing(comparison->results[0]);

	if (!comparison->nr_compared) {
		words_add(notes, "No row was measured on both sides.");
		return;
	}
	note_columns(notes, view);
	note_threads(notes, comparison->results[0]);
	note_method(notes, comparison, changes);
	note_repeats(notes, &baseline);
	note_unsettled(notes, comparison, changes);
	note_too_few(notes, comparison, changes);
	if (comparison->sampling == SAMPLING_BOOTS && samples_range(changes, false).most)
		note_boots(notes, comparison);
}
