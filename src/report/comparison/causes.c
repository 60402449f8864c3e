/* The causes of one side, each with its place, what it calls and the rows that it reaches. */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"
#include "report/comparison/comparison.h"

#include <math.h>
#include <sys/param.h>

#define MOST_DIRECTORIES 6
#define LEAST_PERCENT 0.05

static const struct allowance {
	size_t causes; /* of a single side; more sides share them */
	size_t callees, rows;
} allowances[] = {
	[ROOM_COMMIT] = { 2, 1, 0 },
	[ROOM_SCREEN] = { 7, 2, 3 },
	[ROOM_PAGE] = { 20, 4, 8 },
	[ROOM_FULL] = { SIZE_MAX, SIZE_MAX - 1, 12 },
};

/* Half an instruction is right, and yet only puzzles the reader of a commit. */
static struct figure amount_in(double amount, enum room room)
{
	return signed_text(room == ROOM_COMMIT ? round(amount) : amount);
}

/* The change that most of its rows have, or NAN. */
static double usual_change(const json_t *cause)
{
	json_t *rows = json_at(cause, "rows"), *value, *other;
	const char *name, *other_name;

	json_object_foreach(rows, name, value) {
		size_t alike = 0;

		json_object_foreach(rows, other_name, other)
			alike += json_equal(value, other) != 0;
		if (2 * alike > json_object_size(rows))
			return json_number_value(value);
	}
	return NAN;
}

/* A new string: "+142", or "-1 to -64" where the rows differ, and then the costly events. */
static char *change_of(const json_t *cause, enum room room)
{
	const double largest = json_number_at(cause, "change");
	AUTO_FREE char *events = events_text(json_at(cause, "events"), true);
	struct words phrases = { 0 };
	double other = largest;
	const char *name;
	json_t *value;

	json_object_foreach(json_at(cause, "rows"), name, value)
		other = (largest > 0 ? fmin : fmax)(other, json_number_value(value));
	if (other != largest && json_true_at(cause, "widespread") && !isnan(usual_change(cause)))
		words_add(&phrases, "mostly %s", amount_in(usual_change(cause), room).text);
	else if (other != largest)
		words_add(&phrases, "%s to %s", amount_in(other, room).text,
			  amount_in(largest, room).text);
	else if (largest != 0)
		words_add(&phrases, "%s", amount_in(largest, room).text);
	if (*events)
		words_add(&phrases, "%s", events);
	return words_take(&phrases, ", ");
}

static void add_callees(struct words *phrases, const json_t *cause, enum room room)
{
	const json_t *callees = json_at(cause, "callees");
	const char *last = NULL;
	struct words all = { 0 };

	for (size_t i = 0; i < json_array_size(callees); i++) {
		const json_t *callee = json_array_get(callees, i);
		const double before = json_number_at(callee, "baseline_calls"),
			     after = json_number_at(callee, "calls");
		const char *name = json_text_at(callee, "name"),
			   *often = after > before ? "more" : "less";
		const struct figure amount = amount_in(json_number_at(callee, "change"), room);
		const char *verb = before == 0	? "now calls "
				   : after == 0 ? "no longer calls "
						: NULL;

		if (text_is(name, json_text_at(cause, "function")))
			words_add(&all, "runs %s often", often);
		else if (verb)
			words_add(&all, "%s%s (%s)", text_is(verb, last) ? "" : verb, name,
				  amount.text);
		else
			words_add(&all, "calls %s %s often (%s)", name, often, amount.text);
		last = verb;
	}
	if (all.count)
		words_give(phrases, words_take_some(&all, allowances[room].callees));
}

/* A new string. Those that it changes by the largest share come first. */
static char *rows_of(const json_t *cause, enum room room)
{
	json_t *percents = json_at(cause, "percent");
	AUTO_WORDS names = { 0 };
	struct words phrases = { 0 };

	totals_names(&names, percents);
	for (size_t i = 0; i < names.count; i++) {
		const double percent = totals_at(percents, names.at[i]);

		words_add(&phrases, fabs(percent) < LEAST_PERCENT ? "%s" : "%s %s", names.at[i],
			  change_text(1 + percent / 100).text);
	}
	if (!json_true_at(cause, "widespread") || !phrases.count)
		return words_take_some(&phrases, allowances[room].rows);

	char *text = xasprintf("in nearly every row (%zu), most in %s", names.count, *phrases.at);

	words_free(&phrases);
	return text;
}

static void add_cause(struct blocks *blocks, const json_t *cause, enum room room, bool is_first)
{
	AUTO_FREE char *title = cause_title(cause);
	struct block *item = add_block(blocks, BLOCK_ITEM, NULL, NULL);
	AUTO_WORDS remarks = { 0 }, within = { 0 };

	item->text = xasprintf(json_true_at(cause, "edited") ? "%s, edited:" : "%s:", title);
	item->tail = change_of(cause, room);
	if (is_first || room != ROOM_COMMIT)
		add_callees(&remarks, cause, room);
	json_words_at(cause, "inlined_in", &within);
	if (within.count && room != ROOM_COMMIT) {
		AUTO_FREE char *list = words_take_some(&within, allowances[room].callees);

		words_add(&remarks, "inlined in %s", list);
	}
	if (json_text_at(cause, "follows") && room != ROOM_COMMIT)
		words_add(&remarks, "may follow from %s", json_text_at(cause, "follows"));
	if (remarks.count)
		words_give(&item->words, words_take(&remarks, "; "));
	if (allowances[room].rows)
		words_give(&item->words, rows_of(cause, room));
}

static void add_directories(struct blocks *blocks, const json_t *causes, const struct view *view,
			    size_t side, enum room room)
{
	AUTO_JSON *directories = causes_by_directory(causes, view->comparison, side);
	struct words phrases = { 0 };

	for (size_t i = 0; i < json_array_size(directories); i++) {
		const json_t *entry = json_array_get(directories, i);

		if (fabs(json_number_at(entry, "percent")) >= LEAST_PERCENT)
			words_add(&phrases, "%s %s", json_text_at(entry, "directory"),
				  change_text(1 + json_number_at(entry, "percent") / 100).text);
	}
	if (phrases.count)
		add_block(blocks, BLOCK_ENTRY, "The average row: ", NULL)->tail = words_take_some(
			&phrases, room == ROOM_FULL ? SIZE_MAX - 1 : MOST_DIRECTORIES);
}

static void add_inlining(struct blocks *blocks, const struct view *view, size_t side,
			 enum room room)
{
	AUTO_JSON *moved = causes_of_side(view->shown.at, view->shown.count, side, true);
	struct words phrases = { 0 };

	for (size_t i = 0; i < json_array_size(moved); i++)
		words_add(&phrases, "%s %s", json_text_at(json_array_get(moved, i), "function"),
			  amount_in(json_number_at(json_array_get(moved, i), "change"), room).text);
	if (phrases.count)
		add_block(blocks, BLOCK_ENTRY, "Only inlining differs: ", NULL)->tail =
			words_take_some(&phrases, allowances[room].callees);
}

/*
 * A little in every row, a new stall, or much of a small row can matter more than a larger cause.
 */
static double prominence(const json_t *cause)
{
	double largest = 0;
	const char *name;
	json_t *value;

	json_object_foreach(json_at(cause, "percent"), name, value)
		largest = fmax(largest, fabs(json_number_value(value)));
	return (json_true_at(cause, "widespread") ? 100 : 1) *
	       (largest + events_stall_more(json_at(cause, "events")));
}

/* Half of the room is for the first causes, and the rest for the most prominent. */
static void choose(struct words *chosen, const json_t *causes, size_t most)
{
	AUTO_JSON *others = json_object();

	for (size_t i = 0; i < json_array_size(causes); i++) {
		const json_t *cause = json_array_get(causes, i);

		if (i < most / 2)
			words_add(chosen, "%s", json_text_at(cause, "function"));
		else
			json_set_number(others, json_text_at(cause, "function"), prominence(cause));
	}

	AUTO_WORDS names = { 0 };

	totals_names(&names, others);
	for (size_t i = 0; i < names.count && chosen->count < most; i++)
		words_add(chosen, "%s", names.at[i]);
}

size_t add_causes(struct blocks *blocks, const struct view *view, size_t side, enum room room)
{
	AUTO_JSON *causes = causes_of_side(view->shown.at, view->shown.count, side, false);
	const size_t count = json_array_size(causes);
	AUTO_WORDS chosen = { 0 };
	size_t shown = 0;
	double hidden = 0;

	choose(&chosen, causes, MAX(allowances[room].causes / (view->sides->count - 1), 2));
	for (size_t i = 0; i < count; i++) {
		const json_t *cause = json_array_get(causes, i);

		if (words_have(&chosen, json_text_at(cause, "function")))
			add_cause(blocks, cause, room, !shown++);
		else
			hidden = fmax(hidden, fabs(json_number_at(cause, "change")));
	}
	if (shown < count)
		add_note(blocks, "and %zu more cause%s, of at most %s in a row", count - shown,
			 count - shown == 1 ? "" : "s", amount_text(ceil(hidden)).text);
	if (room != ROOM_COMMIT && count > allowances[ROOM_SCREEN].causes)
		add_directories(blocks, causes, view, side, room);
	if (room != ROOM_COMMIT || !count)
		add_inlining(blocks, view, side, room);
	return count;
}
