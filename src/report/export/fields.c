#include "report/export/export.h"

static json_t *field_value(const struct export_field *field, const void *item)
{
	const void *at = (const char *)item + field->offset;

	switch (field->type) {
	case EXPORT_TEXT:
		return json_text(*(const char *const *)at);
	case EXPORT_NUMBER:
		return json_number(*(const double *)at);
	case EXPORT_PERCENT:
		return json_number(100 * *(const double *)at);
	case EXPORT_SIZE:
		return json_number((double)*(const size_t *)at);
	case EXPORT_KNOWN_SIZE:
		return json_size(*(const size_t *)at);
	case EXPORT_FLAG:
		return json_boolean(*(const bool *)at);
	case EXPORT_JSON:
		return json_incref(*(json_t *const *)at) ?: json_null();
	case EXPORT_VERDICT:
		return json_text(verdict_name(*(const enum verdict *)at));
	case EXPORT_COPIES:
		return json_size(nr_copies(*(const struct tasks *)at));
	case EXPORT_THREADS:
		return json_size(nr_threads(*(const struct tasks *)at));
	default:
		return field->value(item);
	}
}

json_t *item_json(const struct export_field *fields, const void *item, unsigned int part)
{
	json_t *object = json_object();

	for (; fields->key; fields++)
		if (fields->part == part)
			json_object_set_new(object, fields->key, field_value(fields, item));
	return object;
}

/* A list of words becomes one text. */
static void add_cell(struct table *table, json_t *value)
{
	AUTO_JSON *holder = json_pack("{so}", "list", value);
	struct words words = { 0 };

	json_words_at(holder, "list", &words);
	if (words.count)
		table_give(table, words_take(&words, "; "));
	else
		table_value(table, json_incref(value));
}

static const struct export_field *in_column(const struct export_field *fields, unsigned int column)
{
	while (fields->key && fields->column != column)
		fields++;
	return fields->key ? fields : NULL;
}

void item_record(struct table *table, const struct export_field *fields, const void *item,
		 const void *whole)
{
	const struct export_field *field;

	if (item)
		table_row(table);
	for (unsigned int column = 1; (field = in_column(fields, column)); column++) {
		if (field->spread)
			field->spread(table, item, whole);
		else if (item)
			add_cell(table, field_value(field, item));
		else
			table_column(table, NULL, field->key, 0);
	}
}
