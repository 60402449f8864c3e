#include "plot/labels.h"

#include "report/head.h"
#include "util/json.h"

#include <stdlib.h>

#define MAX_SENTENCES ((size_t)12)

void caption_rows(struct chart *chart, const char *prefix, json_t *names_by_text)
{
	size_t count = 0, unsaid = 0;
	const char *text;
	json_t *names;

	json_object_foreach(names_by_text, text, names) {
		AUTO_FREE char *list = index_list(names);

		if (count++ < MAX_SENTENCES)
			chart_say(chart, CHART_CAPTION, "%s%s: %.300s", prefix, list, text);
		else
			unsaid += json_object_size(names);
	}
	if (unsaid)
		chart_say(chart, CHART_CAPTION, "%s%zu more; see 'syscost show'", prefix, unsaid);
	json_decref(names_by_text);
}

/* Empties the list. */
static void say_all(struct chart *chart, enum chart_role role, const char *prefix,
		    struct words *sentences)
{
	for (size_t i = 0; i < sentences->count && i < 2 * MAX_SENTENCES; i++)
		chart_say(chart, role, "%s%.400s", prefix, sentences->at[i]);
	if (sentences->count > 2 * MAX_SENTENCES)
		chart_say(chart, role, "%s%zu more; see 'syscost show'", prefix,
			  sentences->count - 2 * MAX_SENTENCES);
	words_free(sentences);
}

void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels, const struct notices *notices)
{
	struct words sentences = { 0 };

	notices_sentences(&sentences, notices, labels->count, true);
	say_all(chart, CHART_WARNING, "", &sentences);
	for (enum caption_line line = CAPTION_MACHINE; line < NR_CAPTION_LINES; line++) {
		json_t *labels_by_text = json_object();

		for (size_t i = 0; i < labels->count; i++) {
			AUTO_FREE char *text = head_caption(results[i], line);

			if (*text)
				index_add(labels_by_text, text, labels->at[i]);
		}
		index_sentences(&sentences, labels_by_text, labels->count, "");
		say_all(chart, CHART_CAPTION, "", &sentences);
	}
	notices_sentences(&sentences, notices, labels->count, false);
	say_all(chart, CHART_CAPTION, "Warning: ", &sentences);
}
