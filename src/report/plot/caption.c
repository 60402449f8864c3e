#include "report/plot/caption.h"

#include "report/host.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NAMES 6
#define MAX_REMARKS 12

void remarks_add(struct remarks *remarks, const char *name, const char *text)
{
	size_t at = 0, count = remarks->texts.count;

	while (at < count && strcmp(remarks->texts.at[at], text))
		at++;
	if (at == count) {
		words_add(&remarks->texts, "%s", text);
		*PUSH(remarks->names, count) = (struct words){ 0 };
	}
	words_add_once(&remarks->names[at], name);
}

static void remarks_free(struct remarks *remarks)
{
	for (size_t i = 0; i < remarks->texts.count; i++)
		words_free(&remarks->names[i]);
	free(remarks->names);
	words_free(&remarks->texts);
}

static char *some_names(const struct words *names)
{
	if (names->count <= MAX_NAMES)
		return words_join(names, ", ");

	char *first = words_join(&(struct words){ names->at, MAX_NAMES - 1 }, ", ");
	char *text = xasprintf("%s and %zu more", first, names->count - (MAX_NAMES - 1));

	free(first);
	return text;
}

void remarks_finish(struct remarks *remarks, struct chart *chart, const char *prefix)
{
	size_t unsaid = 0;

	for (size_t i = 0; i < remarks->texts.count; i++) {
		char *names = some_names(&remarks->names[i]);

		if (i < MAX_REMARKS)
			chart_say(chart, CHART_CAPTION, "%s%s: %.300s", prefix, names,
				  remarks->texts.at[i]);
		else
			unsaid += remarks->names[i].count;
		free(names);
	}
	if (unsaid)
		chart_say(chart, CHART_CAPTION, "%s%zu more; see 'syscost show'", prefix, unsaid);
	remarks_free(remarks);
}

/* What is true of all the results needs no names. */
static void say_of_results(struct remarks *remarks, struct chart *chart, enum chart_role role,
			   size_t nr_results)
{
	for (size_t i = 0; i < remarks->texts.count; i++) {
		char *names = words_join(&remarks->names[i], ", ");

		if (remarks->names[i].count == nr_results)
			chart_say(chart, role, "%s", remarks->texts.at[i]);
		else
			chart_say(chart, role, "%s: %s", names, remarks->texts.at[i]);
		free(names);
	}
	remarks_free(remarks);
}

static void add_warnings(struct remarks *remarks, const char *label, const struct words *warnings)
{
	for (size_t i = 0; i < warnings->count && i < MAX_REMARKS; i++) {
		char *text = xasprintf("Warning: %.300s", warnings->at[i]);

		remarks_add(remarks, label, text);
		free(text);
	}
}

void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels)
{
	struct remarks machines = { 0 }, mitigations = { 0 }, doubts = { 0 }, warnings = { 0 };

	for (size_t i = 0; i < labels->count; i++) {
		const char *label = labels->at[i];
		char *caption = host_caption(results[i]->host), *rest = caption;

		remarks_add(&machines, label, strsep(&rest, "\n"));
		remarks_add(&mitigations, label, rest ? rest : "");
		free(caption);
		if (results[i]->emulated)
			remarks_add(&doubts, label, "Emulated: the times show direction only.");
		if (results[i]->partial)
			remarks_add(&doubts, label, "Partial: the run was interrupted.");
		add_warnings(&warnings, label, &results[i]->warnings);
	}
	say_of_results(&doubts, chart, CHART_WARNING, labels->count);
	say_of_results(&machines, chart, CHART_CAPTION, labels->count);
	say_of_results(&mitigations, chart, CHART_CAPTION, labels->count);
	say_of_results(&warnings, chart, CHART_CAPTION, labels->count);
}
