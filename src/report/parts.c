#include "report/parts.h"

#include "result/notices.h"
#include "util/calls.h"

#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 5

const char *banner_tag(bool partial, bool emulated)
{
	if (emulated)
		return partial ? "partial; emulated: direction only" : "emulated: direction only";
	return partial ? "partial" : NULL;
}

char *row_title(const char *name, struct tasks tasks)
{
	if (tasks.count < 2)
		return xstrdup(name);
	return xasprintf(tasks.threaded ? "%s t%u" : "%s x%u", name, tasks.count);
}

char *row_partners(const struct row *row)
{
	static const char group[] = "syscall/";
	struct words others = { 0 }, phrases = { 0 };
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

	char *list = words_join(&others, ", ");

	if (others.count)
		words_add(&phrases, "with %s", list);

	char *text = phrases.count ? words_join(&phrases, ", ") : NULL;

	free(list);
	words_free(&others);
	words_free(&phrases);
	calls_free(&calls);
	return text;
}

void note_repeats(struct words *notes, const struct result *result)
{
	size_t repeats = 0;

	for (size_t i = 0; i < result->nr_rows; i++)
		repeats += result->rows[i].repeats;
	if (repeats)
		words_add(notes, "Measured again because other work had the CPU: %zu round%s.",
			  repeats, repeats == 1 ? "" : "s");
}

void print_notes(FILE *out, struct words *notes, enum format format)
{
	if (notes->count && format == FORMAT_TABLE)
		fputc('\n', out);
	for (size_t i = 0; i < notes->count; i++)
		note_print(out, format, "%s", notes->at[i]);
	words_free(notes);
}

void print_banners(FILE *out, bool partial, bool emulated, enum format format)
{
	struct notices banners = { 0 };

	notices_add_banners(&banners, partial, emulated);
	for (size_t i = 0; i < banners.count; i++)
		note_print(out, format, "%s", banners.at[i].text);
	if (banners.count && format == FORMAT_TABLE)
		fputc('\n', out);
	notices_free(&banners);
}

void print_left_out(FILE *out, size_t nr_shown, size_t nr_all, enum format format)
{
	if (nr_shown == nr_all)
		return;
	note_print(out, format, LEFT_OUT, nr_all - nr_shown, nr_all);
	if (format == FORMAT_TABLE)
		fputc('\n', out);
}

void index_add(json_t *index, const char *key, const char *member)
{
	if (!json_object_get(index, key))
		json_object_set_new_nocheck(index, key, json_object());
	json_object_set_new_nocheck(json_object_get(index, key), member, json_null());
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
		char *list = index_list(members);

		if (json_object_size(members) == nr_all || !*list)
			words_add(sentences, "%s", text);
		else
			words_add(sentences, "%s%s: %s", before, list, text);
		free(list);
	}
	json_decref(index);
}

bool print_table_if_any(FILE *out, struct table *table, bool after_another, enum format format)
{
	const bool any = table->nr_rows;

	if (any && after_another && format == FORMAT_TABLE)
		fputc('\n', out);
	if (any)
		table_print(out, table, format);
	table_free(table);
	*table = (struct table){ 0 };
	return any || after_another;
}

void note_threads(struct words *notes, const struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		if (result->rows[i].tasks.threaded)
			words_add_once(notes,
				       "After a name, xN is N copies and tN is N threads; the time "
				       "is as each of them sees it.");
}
