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

		if (!number || (called && !text_is(called_at(frame, spot), called)))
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

/* Of all that the frame calls, the one whose cost has changed most in this direction; or NULL. */
static const char *leading_call(const struct frame *frame, double direction, double *amount)
{
	AUTO_JSON *changes = json_object();
	const char *leader = NULL;

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < frame->count[side]; i++)
			if (called_at(frame, frame->at[side][i]))
				totals_add(changes, called_at(frame, frame->at[side][i]),
					   (side ? direction : -direction) *
						   cost_of(frame, frame->at[side][i]));
	*amount = 0;
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < frame->count[side]; i++) {
			const char *name = called_at(frame, frame->at[side][i]);

			if (name && totals_at(changes, name) > *amount) {
				*amount = totals_at(changes, name);
				leader = name;
			}
		}
	}
	return leader;
}

/* Only if both sides have it inlined, and on as many lines: otherwise the edit is its caller's. */
static bool enter(struct frame *frame, const char *name)
{
	size_t nr_lines[2], kept[2] = { 0 };

	for (size_t side = 0; side < 2; side++) {
		const struct lines lines = lines_of(frame, side, name);

		nr_lines[side] = lines.count;
		free(lines.at);
		for (size_t i = 0; i < frame->count[side]; i++)
			kept[side] += frame->depth + 1 < frame->at[side][i]->length &&
				      text_is(called_at(frame, frame->at[side][i]), name);
	}
	if (!kept[0] || !kept[1] || nr_lines[0] != nr_lines[1])
		return false;
	for (size_t side = 0; side < 2; side++) {
		const size_t all = frame->count[side];

		frame->count[side] = 0;
		for (size_t i = 0; i < all; i++)
			if (frame->depth + 1 < frame->at[side][i]->length &&
			    text_is(called_at(frame, frame->at[side][i]), name))
				frame->at[side][frame->count[side]++] = frame->at[side][i];
	}
	frame->depth++;
	return true;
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
		double amount;
		const char *name = leading_call(frame, 1, &amount);

		number = name && amount > fabs(change) / 4 ? new_call(frame, name, shift) : 0;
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

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < spots[side].count; i++)
			if (text_is(spots[side].at[i].chain->function, json_string_value(symbol)))
				*PUSH(frame.at[side], frame.count[side]) = &spots[side].at[i];
	for (bool deeper = alone && !json_true_at(cause, "moved"); deeper;) {
		double amount;
		const char *name = leading_call(&frame, change < 0 ? -1 : 1, &amount);

		deeper = name && amount >= COMPILER_NOISE && amount > fabs(change) / 2 &&
			 enter(&frame, name);
	}

	/* A function that no longer runs has a file, but no line on this side. */
	const size_t side = frame.count[1] > 0;

	if (frame.count[side]) {
		const struct place *place = &frame.at[side][0]->chain[frame.depth];

		json_set_text(cause, "function", place->function);
		json_set_text(cause, "file", place->file);
		json_object_set_new(cause, "line", json_size(line_of(&frame, change, alone)));
		if (frame.depth)
			json_object_set(cause, "inlined_in", symbol);
	}
	free(frame.at[0]);
	free(frame.at[1]);
}
