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

static void add_columns(struct table *table, size_t count, enum format format)
{
	if (format != FORMAT_TABLE)
		table_column(table, "section", NULL, 0);
	table_column(table, "name", NULL, 0);
	table_column(table, NULL, "key", 0);
	for (size_t i = 0; i < count; i++) {
		char *title = count > 1 ? xasprintf("host %zu", i + 1) : xstrdup("value");

		table_column(table, title, title, COLUMN_PROSE);
		free(title);
	}
}

static void print_facts(FILE *out, const struct facts *facts, const json_t *first,
			enum format format)
{
	const bool as_list = format == FORMAT_TABLE && facts->nr_results == 1;
	const char *last = NULL;
	struct table table = { 0 };

	add_columns(&table, facts->nr_results, format);
	for (const struct fact *fact = facts->at; fact < facts->at + facts->count; fact++) {
		const char *section = sections[fact->condition->topic];

		if (!fact->differs && !is_listed(first, fact))
			continue;
		table_row(&table)->gap_before =
			format == FORMAT_TABLE && last && !text_is(last, section);
		if (format != FORMAT_TABLE)
			table_text(&table, section);
		table_text(&table, fact->name);
		table_text(&table, fact->key + strlen(OF_HOST));
		for (size_t i = 0; i < facts->nr_results; i++)
			table_text(&table, fact->values[i]
						   ?: format == FORMAT_CSV ? NULL
									   : UNKNOWN);
		if (as_list && !text_is(last, section))
			fprintf(out, "%s%s\n", last ? "\n" : "", section);
		if (as_list)
			print_pair(out, fact->name, fact->values[0], NAME_WIDTH);
		last = section;
	}
	if (!as_list)
		table_print(out, &table, format);
	table_free(&table);
}

void host_print(FILE *out, json_t *hosts, enum format format)
{
	const size_t count = json_array_size(hosts) ?: 1;
	struct result *results = xcalloc(count, sizeof(*results));
	const struct result **each = xcalloc(count, sizeof(const struct result *));
	struct facts facts;

	for (size_t i = 0; i < count; i++) {
		results[i].host = json_array_get(hosts, i) ?: hosts;
		each[i] = &results[i];
	}
	facts_of(&facts, each, NULL, count);
	print_facts(out, &facts, results[0].host, format);
	facts_free(&facts);
	free(each);
	free(results);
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
