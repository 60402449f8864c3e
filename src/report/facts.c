#include "report/facts.h"

#include "report/table.h"

#include <stdlib.h>
#include <string.h>

#define NAME_WIDTH 27
#define UNKNOWN "unknown"
#define OF_HOST "host."

static const char *const sections[TOPIC_ROW] = {
	[TOPIC_CPU] = "CPU",
	[TOPIC_KERNEL] = "Kernel",
	[TOPIC_BOOT] = "Kernel",
	[TOPIC_PLATFORM] = "Platform",
	[TOPIC_MITIGATIONS] = "Mitigations",
	[TOPIC_VULNERABLE] = "Vulnerabilities",
};

/* On the platform null can mean "none", and "unknown" would mislead. */
static bool is_listed(const json_t *host, const struct fact *fact)
{
	if (text_is(fact->key, "host.platform.hypervisor"))
		return !json_true_at(host, "platform.bare_metal");
	if (text_lists("host.platform.cloud host.platform.instance_type", fact->key))
		return json_at(host, "platform.cloud") || fact->values[0];
	return text_starts(fact->key, OF_HOST);
}

/* A name that is too long for its column gets a line of its own. */
static void print_pair(FILE *out, const char *name, const char *value, size_t width)
{
	char *plain = text_ascii(name);
	const bool fits = strlen(plain) < width;
	char *prefix = xasprintf("  %-*s", (int)width, fits ? plain : "");

	if (!fits)
		text_print_hanging(out, "  ", name);
	text_print_hanging(out, prefix, value && *value ? value : UNKNOWN);
	free(prefix);
	free(plain);
}

void host_print(FILE *out, json_t *host, enum format format)
{
	const struct result *result = &(struct result){ .host = host };
	const char *last = NULL;
	struct table table = { 0 };
	struct facts facts;

	table_column(&table, "section", NULL, 0);
	table_column(&table, "name", NULL, 0);
	table_column(&table, NULL, "key", 0);
	table_column(&table, "value", "value", COLUMN_PROSE);
	facts_of(&facts, &result, NULL, 1);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++) {
		const char *section = sections[fact->condition->topic], *value = fact->values[0];

		if (!is_listed(host, fact))
			continue;
		table_row(&table);
		table_text(&table, section);
		table_text(&table, fact->name);
		table_text(&table, fact->key + strlen(OF_HOST));
		table_text(&table, value || format == FORMAT_CSV ? value : UNKNOWN);
		if (format == FORMAT_TABLE && !text_is(last, section))
			fprintf(out, "%s%s\n", last ? "\n" : "", section);
		if (format == FORMAT_TABLE)
			print_pair(out, fact->name, value, NAME_WIDTH);
		last = section;
	}
	if (format != FORMAT_TABLE)
		table_print(out, &table, format);
	table_free(&table);
	facts_free(&facts);
}

json_t *differences_json(const struct result *const *results, size_t count)
{
	json_t *list = json_array();
	struct facts facts;

	facts_of(&facts, results, NULL, count);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++) {
		if (!fact->differs || fact->condition->meaning == OTHER_BOOT)
			continue;

		json_t *values = json_array();

		for (size_t i = 0; i < count; i++)
			json_array_append_new(values, json_text(fact->values[i] ?: UNKNOWN));
		json_array_append_new(list, json_pack("{so so}", "name", json_text(fact->name),
						      "values", values));
	}
	facts_free(&facts);
	return list;
}

void differences_print(FILE *out, const json_t *differences, const struct words *titles,
		       enum format format)
{
	struct table table = { 0 };
	const json_t *difference, *value;
	size_t i, j;

	table_column(&table, "what differs", NULL, 0);
	for (i = 0; i < titles->count; i++)
		table_column(&table, titles->at[i], NULL, COLUMN_PROSE);
	json_array_foreach(differences, i, difference) {
		table_row(&table);
		table_text(&table, json_text_at(difference, "name"));
		json_array_foreach(json_at(difference, "values"), j, value)
			table_text(&table, json_string_value(value));
	}
	if (table.nr_rows)
		table_print(out, &table, format);
	if (table.nr_rows && format == FORMAT_TABLE)
		fputc('\n', out);
	table_free(&table);
}
