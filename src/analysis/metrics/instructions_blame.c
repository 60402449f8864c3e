/* The functions and events behind a change in a count. */
#include "analysis/metrics/instructions.h"
#include "result/counts.h"

#include <math.h>
#include <string.h>

#define FUNCTIONS_OF_A_ROW 8
#define MOST_FUNCTIONS 3
#define PERHAPS "may be chance: "

static char *moves_text(const json_t *entry)
{
	AUTO_WORDS names = { 0 }, others = { 0 };

	totals_names(&names, json_at(entry, "moved"));
	for (size_t i = 0; i < names.count; i++)
		if (!text_is(json_text_at(entry, "name"), names.at[i]))
			words_add(&others, "%s", names.at[i]);
	return words_take(&others, ", ");
}

char *functions_text(const json_t *changes, size_t most)
{
	struct words phrases = { 0 };

	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *entry = json_array_get(changes, i);
		AUTO_FREE char *moves = moves_text(entry);

		words_add(&phrases, *moves ? "%s %s (code moved between it and %s)" : "%s %s",
			  json_text_at(entry, "name"),
			  signed_text(json_number_at(entry, "change")).text, moves);
	}
	return words_take_some(&phrases, most);
}

void leading_causes(struct words *phrases, const struct change *change, size_t most)
{
	for (size_t i = 0; most && i < json_array_size(change->causes); i++) {
		const json_t *cause = json_array_get(change->causes, i);
		const double amount = json_number_at(cause, "change");

		if (amount == 0 ||
		    (count_total_is_settled(change) && amount * change->difference.value < 0))
			continue;
		words_add(phrases, json_true_at(cause, "moved") ? "inlining in %s %s" : "%s %s",
			  json_text_at(cause, "function"), signed_text(amount).text);
		most--;
	}
}

void count_details(struct words *lines, const struct change *change, const char *title)
{
	AUTO_FREE char *functions = functions_text(change->functions, FUNCTIONS_OF_A_ROW);
	AUTO_FREE char *events = events_text(change->events, true);
	const bool by_events = change->verdict != change->of_instructions;

	if (change->obstacle || change->samples_to_settle || change->tolerated)
		words_add(lines, "%s", change->reason);
	if (by_events)
		words_add(lines, "%s: %s", change->reason, events);
	if (*functions)
		words_add(lines, count_total_is_settled(change) ? "%s" : PERHAPS "%s", functions);
	if (*events && !by_events)
		words_add(lines, change_is_settled(change) ? "%s" : PERHAPS "%s", events);
	if (count_total_is_settled(change) && change->placement != 0)
		words_add(lines, "%s is %s with %s from the placement of code", title,
			  count_figures(change->row->count).value.text,
			  signed_text(change->placement).text);
}

/* What gave the verdict, and as many other functions and costly events as fit. */
char *count_blame(const struct change *change, size_t room)
{
	AUTO_FREE char *events = events_text(change->events, true);
	const bool by_events = change->verdict != change->of_instructions ||
			       (*events && change->verdict == VERDICT_SAME);
	const bool with_events = by_events || events_stall_more(change->events);
	AUTO_WORDS functions = { 0 }, phrases = { 0 };
	size_t used = with_events ? strlen(events) + strlen(", ") : 0;

	leading_causes(&functions, change, by_events ? 0 : MOST_FUNCTIONS);
	for (size_t i = 0; i < functions.count; i++) {
		used += strlen(functions.at[i]) + (i ? strlen(", ") : 0);
		if (!i || used <= room)
			words_add(&phrases, "%s", functions.at[i]);
	}
	if (*events &&
	    (with_events || !phrases.count || used + strlen(", ") + strlen(events) <= room))
		words_add(&phrases, "%s", events);
	return words_take(&phrases, ", ");
}

json_t *counts_by_function(const struct change *const *changes, size_t count, size_t side)
{
	json_t *rows_by_name = json_object(), *sizes = json_object(), *list = json_array(), *entry;
	struct words names = { 0 };
	size_t index;

	for (size_t i = 0; i < count; i++) {
		const struct change *change = changes[i];

		json_array_foreach(change->functions, index, entry) {
			const char *name = json_text_at(entry, "name");
			const double amount = json_number_at(entry, "change");

			if (amount == 0 || change->side != side || !count_total_is_settled(change))
				continue;
			json_set_number(json_member(rows_by_name, name), change->title, amount);
			totals_add(sizes, name, fabs(amount));
		}
	}
	totals_names(&names, sizes);
	for (size_t i = 0; i < names.count; i++)
		json_array_append_new(
			list, json_pack("{ss so sO}", "name", names.at[i], "side",
					json_text(changes[0]->comparison->labels.at[side]), "rows",
					json_object_get(rows_by_name, names.at[i])));
	words_free(&names);
	json_decref(sizes);
	json_decref(rows_by_name);
	return list;
}
