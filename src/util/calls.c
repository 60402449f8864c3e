#include "util/calls.h"

#include "util/words.h"

#include <stdlib.h>
#include <string.h>

const struct call *calls_find(const struct calls *calls, const char *name)
{
	for (size_t i = 0; i < calls->count; i++)
		if (!strcmp(calls->at[i].name, name))
			return &calls->at[i];
	return NULL;
}

static void add_call(struct calls *calls, const char *word)
{
	const size_t length = strcspn(word, "*?!");
	struct call call = { .count = !word[length] || word[length] == '!',
			     .fails = strchr(word, '!') };

	snprintf(call.name, sizeof(call.name), "%.*s", (int)length, word);
	if (word[length] == '*')
		call.count = (unsigned int)strtoul(word + length + 1, NULL, 10);

	const struct call *known = calls_find(calls, call.name);

	if (known)
		calls->at[known - calls->at].count =
			known->count && call.count ? known->count + call.count : 0;
	else
		*PUSH(calls->at, calls->count) = call;
}

void calls_parse(struct calls *calls, const char *text)
{
	AUTO_WORDS words = { 0 };

	*calls = (struct calls){ 0 };
	words_split(&words, text ? text : "", " ");
	for (size_t i = 0; i < words.count; i++) {
		if (!strcmp(words.at[i], "..."))
			calls->open_ended = true;
		else
			add_call(calls, words.at[i]);
	}
}

void calls_free(struct calls *calls)
{
	free(calls->at);
	*calls = (struct calls){ 0 };
}
