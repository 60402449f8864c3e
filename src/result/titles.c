/* What people call a row. */
#include "result/result.h"
#include "util/calls.h"

#include <string.h>

const char *banner_tag(bool partial, bool emulated)
{
	if (emulated)
		return partial ? "partial; emulated: direction only" : "emulated: direction only";
	return partial ? "partial" : NULL;
}

char *row_title(const char *name, struct tasks tasks)
{
	if (tasks.count < 2 && !tasks.threaded)
		return xstrdup(name);
	return xasprintf(tasks.threaded ? "%s t%u" : "%s x%u", name, tasks.count);
}

char *row_partners(const struct row *row)
{
	static const char group[] = "syscall/";
	AUTO_WORDS others = { 0 }, phrases = { 0 };
	struct calls calls;

	if (!text_starts(row->name, group))
		return NULL;

	const char *subject = row->name + strlen(group);
	const size_t length = strcspn(subject, "/-");

	calls_parse(&calls, row->calls);
	for (size_t i = 0; i < calls.count; i++) {
		const struct call *call = &calls.at[i];
		const bool own =
			strlen(call->name) == length && !memcmp(call->name, subject, length);

		if (own && call->count > 1)
			words_add(&phrases, "%u calls", call->count);
		else if (!own && call->count > 1)
			words_add(&others, "%s*%u", call->name, call->count);
		else if (!own)
			words_add(&others, "%s", call->name);
	}
	if (calls.open_ended)
		words_add(&others, "another program's calls");

	AUTO_FREE char *list = words_join(&others, ", ");

	if (others.count)
		words_add(&phrases, "with %s", list);

	char *text = phrases.count ? words_join(&phrases, ", ") : NULL;

	calls_free(&calls);
	return text;
}
