/* From the function of a cause to its line, through whatever was inlined into it. */
#include "analysis/causes/causes.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* A rebuild shifts so many instructions between the lines of a function that nobody touched. */
#define COMPILER_NOISE 4

/* The spots of one function, inlined or not, on both sides. */
struct frame {
	const struct spot **at[2];
	size_t count[2];
	size_t depth;	       /* its place in their chains */
	const json_t *callees; /* of the cause; other calls cost it nothing */
	const char *function, *file;
	double change; /* in the direction of the cause's */
};

struct frames {
	struct frame *at;
	size_t count;
};

/* What ran on one line of a frame. */
struct line {
	unsigned int number;
	double instructions;
};

struct lines {
	struct line *at;
	size_t count;
};

/* A site's own figure may hold other causes, and work that has only changed its caller. */
static double cost_of(const struct frame *frame, const struct spot *spot)
{
	for (size_t i = 0; spot->callee && i < json_array_size(frame->callees); i++) {
		const json_t *callee = json_array_get(frame->callees, i);
		const double more_calls =
			json_number_at(callee, "calls") - json_number_at(callee, "baseline_calls");

		if (text_is(json_text_at(callee, "name"), spot->callee) && more_calls != 0)
			return spot->calls * json_number_at(callee, "change") / more_calls;
	}
	return spot->callee ? 0 : spot->instructions;
}

/* What the frame's line calls there, whether that was inlined or not; or NULL. */
static const char *called_at(const struct frame *frame, const struct spot *spot)
{
	return frame->depth + 1 < spot->length ? spot->chain[frame->depth + 1].function
					       : spot->callee;
}

static int by_number(const void *a, const void *b)
{
	const struct line *left = a, *right = b;

	return (left->number > right->number) - (left->number < right->number);
}

/* Ascending. With a name, only those that call it. */
static struct lines lines_of(const struct frame *frame, size_t side, const char *called)
{
	struct lines lines = { 0 };

	for (size_t i = 0; i < frame->count[side]; i++) {
		const struct spot *spot = frame->at[side][i];
		const unsigned int number = spot->chain[frame->depth].line;
		size_t at = 0;

		if (!number || !text_is(spot->chain[frame->depth].file, frame->file) ||
		    (called && !text_is(called_at(frame, spot), called)))
			continue;
		while (at < lines.count && lines.at[at].number != number)
			at++;
		if (at == lines.count)
			PUSH(lines.at, lines.count)->number = number;
		lines.at[at].instructions += cost_of(frame, spot);
	}
	if (lines.count)
		qsort(lines.at, lines.count, sizeof(*lines.at), by_number);
	return lines;
}

/* By what the frame calls, inlined or not: the side's cost less the baseline's. */
static json_t *changes_of_calls(const struct frame *frame)
{
	json_t *changes = json_object();

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < frame->count[side]; i++)
			if (called_at(frame, frame->at[side][i]))
				totals_add(changes, called_at(frame, frame->at[side][i]),
					   (side ? 1 : -1) * cost_of(frame, frame->at[side][i]));
	return changes;
}

/* A compiler gives some instructions the line of another function. The place of a call is right. */
static void find_file(struct frame *frame)
{
	AUTO_JSON *votes = json_object();

	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < frame->count[side]; i++) {
			const struct spot *spot = frame->at[side][i];
			const struct place *place = &spot->chain[frame->depth];

			totals_add(votes, place->file, frame->depth + 1 < spot->length ? 100 : 1);
			frame->function = place->function;
			if (!frame->file ||
			    totals_at(votes, place->file) > totals_at(votes, frame->file))
				frame->file = place->file;
		}
	}
}

static size_t count_sites(const struct frame *frame, size_t side, const char *name)
{
	const struct lines lines = lines_of(frame, side, name);

	free(lines.at);
	return lines.count;
}

/* Only if both sides have it inlined, and on as many lines: otherwise the edit is its caller's. */
static void add_inlined(struct frames *frames, const struct frame *outer, const char *name,
			double change)
{
	struct frame inner = { .depth = outer->depth + 1,
			       .callees = outer->callees,
			       .change = change };

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < outer->count[side]; i++)
			if (inner.depth < outer->at[side][i]->length &&
			    text_is(called_at(outer, outer->at[side][i]), name))
				*PUSH(inner.at[side], inner.count[side]) = outer->at[side][i];
	find_file(&inner);
	if (inner.count[0] && inner.count[1] &&
	    count_sites(outer, 0, name) == count_sites(outer, 1, name)) {
		*PUSH(frames->at, frames->count) = inner;
	} else {
		free(inner.at[0]);
		free(inner.at[1]);
	}
}

/*
 * The innermost function that has most of the change, in all the places that it was inlined into.
 */
static const struct frame *find_edit(struct frames *frames, double change)
{
	AUTO_JSON *by_function = json_object();
	/* A call that has come or gone is no noise, however little it changes. */
	const double least = json_array_size(frames->at->callees) ? 1 : COMPILER_NOISE;
	const char *name;
	json_t *value;

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame outer = frames->at[i];
		AUTO_JSON *changes = changes_of_calls(&outer);

		totals_add(by_function, outer.function, outer.change);
		json_object_foreach(changes, name, value)
			if (copysign(1, change) * json_number_value(value) >= least)
				add_inlined(frames, &outer, name, fabs(json_number_value(value)));
	}

	const struct frame *best = frames->at;

	for (const struct frame *frame = best + 1; frame < frames->at + frames->count; frame++)
		if (totals_at(by_function, frame->function) > fabs(change) / 2 &&
		    (frame->depth > best->depth || frame->change > best->change))
			best = frame;
	return best;
}

static size_t common_start(const struct lines both[2], long shift)
{
	size_t count = 0;

	while (count < MIN(both[0].count, both[1].count) &&
	       both[0].at[count].number + shift == both[1].at[count].number)
		count++;
	return count;
}

/* An edit further up in the file moves all of a function's lines. */
static long shift_of(const struct lines both[2])
{
	const long shift = (long)both[1].at->number - both[0].at->number;

	return common_start(both, shift) > 1 ? shift : 0;
}

static bool has_line(const struct lines *lines, long number)
{
	for (size_t i = 0; i < lines->count; i++)
		if (lines->at[i].number == number)
			return true;
	return false;
}

/* The first line that calls this on the side and did not before, or 0. */
static unsigned int new_call(const struct frame *frame, const char *name, long shift)
{
	const struct lines before = lines_of(frame, 0, name), after = lines_of(frame, 1, name);
	unsigned int number = 0;

	for (size_t i = 0; !number && after.count > before.count && i < after.count; i++)
		if (!has_line(&before, after.at[i].number - shift))
			number = after.at[i].number;
	free(before.at);
	free(after.at);
	return number;
}

/* Where the sides first part, or else the line that has changed most in this direction. */
static unsigned int parting_line(const struct lines both[2], long shift, double direction)
{
	const size_t common = common_start(both, shift);
	size_t best = 0;

	if (common < both[0].count || common < both[1].count)
		return both[1].at[MIN(common, both[1].count - 1)].number;
	for (size_t i = 0; i < common; i++)
		if (direction * (both[1].at[i].instructions - both[0].at[i].instructions) >
		    direction * (both[1].at[best].instructions - both[0].at[best].instructions))
			best = i;
	return both[1].at[best].number;
}

static unsigned int line_of(const struct frame *frame, double change, bool alone)
{
	const struct lines both[2] = { lines_of(frame, 0, NULL), lines_of(frame, 1, NULL) };
	unsigned int number = both[1].count ? both[1].at->number : 0;

	if (alone && both[0].count && both[1].count) {
		const long shift = shift_of(both);
		AUTO_JSON *changes = changes_of_calls(frame);
		AUTO_WORDS names = { 0 };

		totals_names(&names, changes);
		number = 0;
		for (size_t i = 0; !number && i < names.count; i++)
			if (totals_at(changes, names.at[i]) > fabs(change) / 4)
				number = new_call(frame, names.at[i], shift);
		number = number ?: parting_line(both, shift, change < 0 ? -1 : 1);
	}
	free(both[0].at);
	free(both[1].at);
	return number;
}

void cause_locate(json_t *cause, const struct spots spots[2], bool alone)
{
	AUTO_JSON *symbol = json_incref(json_at(cause, "function"));
	const double change = json_number_at(cause, "change");
	struct frame frame = { .callees = json_at(cause, "callees") };
	struct frames frames = { 0 };

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < spots[side].count; i++)
			if (text_is(spots[side].at[i].chain->function, json_string_value(symbol)))
				*PUSH(frame.at[side], frame.count[side]) = &spots[side].at[i];
	find_file(&frame);
	if (!frame.file)
		return;
	*PUSH(frames.at, frames.count) = frame;

	const struct frame *edit = alone && change != 0 && !json_true_at(cause, "moved")
					   ? find_edit(&frames, change)
					   : frames.at;

	json_set_text(cause, "function", edit->function);
	json_set_text(cause, "file", edit->file);
	json_object_set_new(
		cause, "line",
		json_size(line_of(edit, edit->depth ? copysign(edit->change, change) : change,
				  alone)));
	if (edit->depth)
		json_object_set(cause, "inlined_in", symbol);
	for (size_t i = 0; i < frames.count; i++) {
		free(frames.at[i].at[0]);
		free(frames.at[i].at[1]);
	}
	free(frames.at);
}
