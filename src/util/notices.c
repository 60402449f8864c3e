#include "util/notices.h"

#include <stdlib.h>
#include <string.h>

void notices_add(struct notices *notices, const char *code, const char *format, ...)
{
	size_t at = 0;

	char *text = FORMAT_ARGUMENTS(format);

	while (at < notices->count && strcmp(notices->at[at].text, text))
		at++;
	if (at == notices->count)
		*PUSH(notices->at, notices->count) =
			(struct notice){ .code = xstrdup(code), .text = text };
	else
		free(text);
}

void notices_merge(struct notices *to, const struct notices *from)
{
	static const char varying[] = NOTICE_LOAD " " NOTICE_STEAL " " NOTICE_CONTENTION;

	for (size_t i = 0; i < from->count; i++)
		if (!text_lists(varying, from->at[i].code) || !notices_have(to, from->at[i].code))
			notices_add(to, from->at[i].code, "%s", from->at[i].text);
}

void notices_gather(struct notices *all, const struct notices *from, const char *scope,
		    const char *side)
{
	for (size_t i = 0; i < from->count; i++)
		*PUSH(all->at, all->count) =
			(struct notice){ xstrdup(from->at[i].code), xstrdup(from->at[i].text),
					 xstrdup(scope), xstrdup(side), false };
}

bool notices_have(const struct notices *notices, const char *code)
{
	for (size_t i = 0; i < notices->count; i++)
		if (!strcmp(notices->at[i].code, code))
			return true;
	return false;
}

void notices_remove(struct notices *notices, const char *code)
{
	struct notices kept = { 0 };

	for (size_t i = 0; i < notices->count; i++)
		if (strcmp(notices->at[i].code, code))
			notices_add(&kept, notices->at[i].code, "%s", notices->at[i].text);
	notices_free(notices);
	*notices = kept;
}

void notices_free(struct notices *notices)
{
	for (size_t i = 0; i < notices->count; i++) {
		free(notices->at[i].code);
		free(notices->at[i].text);
		free(notices->at[i].scope);
		free(notices->at[i].side);
	}
	free(notices->at);
	*notices = (struct notices){ 0 };
}

json_t *notices_json(const struct notices *notices, const char *scope)
{
	json_t *list = json_array();

	for (size_t i = 0; i < notices->count; i++) {
		const struct notice *notice = &notices->at[i];
		json_t *entry = json_pack("{so so so}", "code", json_text(notice->code), "scope",
					  json_text(notice->scope ?: scope), "text",
					  json_text(notice->text));

		if (notice->side)
			json_set_text(entry, "side", notice->side);
		json_array_append_new(list, entry);
	}
	return list;
}

void notices_write(json_t *object, const struct notices *notices, const char *scope)
{
	json_t *texts = json_array();

	for (size_t i = 0; i < notices->count; i++)
		json_array_append_new(texts, json_text(notices->at[i].text));
	json_object_set_new(object, "warnings", texts);
	json_object_set_new(object, "notices", notices_json(notices, scope));
}

void notices_read(struct notices *notices, const json_t *object)
{
	json_t *codes = json_object(), *entry;
	size_t i;

	json_array_foreach(json_at(object, "notices"), i, entry)
		json_object_set(codes, json_text_at(entry, "text"), json_at(entry, "code"));
	json_array_foreach(json_at(object, "warnings"), i, entry) {
		const char *text = json_string_value(entry);
		const char *code = json_string_value(json_object_get(codes, text));

		if (text)
			notices_add(notices, code ?: NOTICE_OTHER, "%s", text);
	}
	json_decref(codes);
}

void notices_remove_from(json_t *host, const char *code)
{
	AUTO_NOTICES notices = { 0 };

	notices_read(&notices, host);
	notices_remove(&notices, code);
	notices_write(host, &notices, "host");
}
