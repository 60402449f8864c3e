#include "util/json.h"

#define MOST_LISTED 5

void index_add(json_t *index, const char *key, const char *member)
{
	json_object_set_new_nocheck(json_member(index, key), member, json_null());
}

char *index_list(json_t *members)
{
	const size_t count = json_object_size(members);
	const size_t shown = count > MOST_LISTED + 1 ? MOST_LISTED : count;
	void *at = json_object_iter(members);
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	for (size_t i = 0; i < shown; i++, at = json_object_iter_next(members, at))
		fprintf(out, "%s%s",
			!i		? ""
			: i + 1 < count ? ", "
					: " and ",
			json_object_iter_key(at));
	if (shown < count)
		fprintf(out, " and %zu more", count - shown);
	fclose(out);
	return text;
}

void index_sentences(struct words *sentences, json_t *index, size_t nr_all, const char *before)
{
	const char *text;
	json_t *members;

	json_object_foreach(index, text, members) {
		AUTO_FREE char *list = index_list(members);

		if (json_object_size(members) == nr_all || !*list)
			words_add(sentences, "%s", text);
		else
			words_add(sentences, "%s%s: %s", before, list, text);
	}
	json_decref(index);
}
