#include "report/plot/caption.h"

#include "report/host.h"
#include "report/parts.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SENTENCES 12

void caption_rows(struct chart *chart, const char *prefix, json_t *names_by_text)
{
	size_t count = 0, unsaid = 0;
	const char *text;
	json_t *names;

	json_object_foreach(names_by_text, text, names) {
		char *list = index_list(names);

		if (count++ < MAX_SENTENCES)
			chart_say(chart, CHART_CAPTION, "%s%s: %.300s", prefix, list, text);
		else
			unsaid += json_object_size(names);
		free(list);
	}
	if (unsaid)
		chart_say(chart, CHART_CAPTION, "%s%zu more; see 'syscost show'", prefix, unsaid);
	json_decref(names_by_text);
}

/* Takes the index. What is true of all the results needs no labels. */
static void say_of_results(struct chart *chart, enum chart_role role, const char *prefix,
			   json_t *labels_by_text, size_t nr_results)
{
	const char *text;
	json_t *labels;

	json_object_foreach(labels_by_text, text, labels) {
		char *list = index_list(labels);

		if (json_object_size(labels) == nr_results)
			chart_say(chart, role, "%s%.400s", prefix, text);
		else
			chart_say(chart, role, "%s%s: %.400s", prefix, list, text);
		free(list);
	}
	json_decref(labels_by_text);
}

void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels)
{
	json_t *machines = json_object(), *mitigations = json_object();
	json_t *doubts = json_object(), *warnings = json_object();

	for (size_t i = 0; i < labels->count; i++) {
		const char *label = labels->at[i];
		char *caption = host_caption(results[i]->host), *rest = caption;
		struct words notices = { 0 };

		index_add(machines, strsep(&rest, "\n"), label);
		index_add(mitigations, rest ? rest : "", label);
		add_notices(&notices, results[i]->partial, results[i]->emulated);
		for (size_t j = 0; j < notices.count; j++)
			index_add(doubts, notices.at[j], label);
		for (size_t j = 0; j < results[i]->warnings.count && j < MAX_SENTENCES; j++)
			index_add(warnings, results[i]->warnings.at[j], label);
		words_free(&notices);
		free(caption);
	}
	say_of_results(chart, CHART_WARNING, "", doubts, labels->count);
	say_of_results(chart, CHART_CAPTION, "", machines, labels->count);
	say_of_results(chart, CHART_CAPTION, "", mitigations, labels->count);
	say_of_results(chart, CHART_CAPTION, "Warning: ", warnings, labels->count);
}
