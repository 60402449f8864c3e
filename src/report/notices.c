#include "report/head.h"
#include "result/derived.h"

#include "util/json.h"

#include <stdlib.h>

/* Takes the notices of one side from *at on. Rows that share a text share a sentence. */
static void add_side(json_t *sides_by_text, const struct notices *all, size_t *at, bool banners)
{
	const char *side = all->at[*at].side ?: "", *text;
	json_t *names_by_text = json_object(), *names;

	for (; *at < all->count && text_is(all->at[*at].side ?: "", side); ++*at) {
		const struct notice *notice = &all->at[*at];

		if (notice_is_banner(notice) == banners)
			index_add(notice->of_row ? names_by_text : sides_by_text, notice->text,
				  notice->of_row ? notice->scope : side);
	}
	json_object_foreach(names_by_text, text, names) {
		AUTO_FREE char *list = index_list(names),
			       *sentence = xasprintf("%s: %s", list, text);

		index_add(sides_by_text, sentence, side);
	}
	json_decref(names_by_text);
}

void notices_sentences(struct words *sentences, const struct notices *all, size_t nr_sides,
		       bool banners)
{
	json_t *sides_by_text = json_object();

	for (size_t at = 0; at < all->count;)
		add_side(sides_by_text, all, &at, banners);
	index_sentences(sentences, sides_by_text, nr_sides, "in ");
}

void notices_say(const struct notices *all, size_t nr_sides)
{
	AUTO_WORDS sentences = { 0 };

	notices_sentences(&sentences, all, nr_sides, false);
	/* Where both streams go to one file, a warning must not land inside a table. */
	fflush(stdout);
	for (size_t i = 0; i < sentences.count; i++)
		say_warning("%s", sentences.at[i]);
}

json_t *warnings_json(const struct notices *all, size_t nr_sides)
{
	AUTO_WORDS sentences = { 0 };

	notices_sentences(&sentences, all, nr_sides, false);
	return json_words(&sentences);
}

void view_say_notices(const struct view *view)
{
	AUTO_NOTICES all = { 0 };

	sides_notices(&all, view->sides, view->comparison, NULL);
	notices_say(&all, view->sides->count);
}
