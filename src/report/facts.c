#include "report/head.h"
#include "report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void add_columns(struct table *table, size_t count)
{
	table_column(table, "section", NULL, COLUMN_WIDE);
	table_column(table, "name", NULL, 0);
	table_column(table, NULL, "key", 0);
	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *title = count > 1 ? xasprintf("host %zu", i + 1) : xstrdup("value");

		table_column(table, title, title, COLUMN_PROSE);
	}
}

static void add_facts(struct blocks *blocks, const struct facts *facts, const json_t *first)
{
	const bool several = facts->nr_results > 1;
	struct table *table =
		&add_block(blocks, several ? BLOCK_TABLE : BLOCK_OUTLINE, NULL, NULL)->table;
	const char *last = NULL;

	add_columns(table, facts->nr_results);
	for (const struct fact *fact = facts->at; fact < facts->at + facts->count; fact++) {
		const char *section = sections[fact->condition->topic];

		if (!fact->differs && !is_listed(first, fact))
			continue;
		table_row(table)->gap_before = several && last && !text_is(last, section);
		table_text(table, section);
		table_text(table, fact->name);
		table_text(table, fact->key + strlen(OF_HOST));
		for (size_t i = 0; i < facts->nr_results; i++)
			if (fact->values[i])
				table_text(table, fact->values[i]);
			else
				table_number(table, NAN, UNKNOWN);
		last = section;
	}
}

void add_hosts(struct blocks *blocks, const json_t *hosts)
{
	const size_t count = json_array_size(hosts);
	AUTO_FREE struct result *results = xcalloc(count, sizeof(*results));
	AUTO_FREE const struct result **each = xcalloc(count, sizeof(const struct result *));
	AUTO_FACTS facts;

	for (size_t i = 0; i < count; i++) {
		results[i].host = json_array_get(hosts, i);
		each[i] = &results[i];
	}
	facts_of(&facts, each, NULL, count);
	add_facts(blocks, &facts, results[0].host);
}

static void hosts_blocks(struct blocks *blocks, const void *hosts)
{
	add_hosts(blocks, hosts);
}

static json_t *hosts_json(const void *hosts)
{
	return json_deep_copy(json_array_size(hosts) > 1 ? hosts : json_array_get(hosts, 0));
}

const struct report hosts_report = { .blocks = hosts_blocks, .json = hosts_json };

json_t *differences_json(const struct result *const *results, size_t count)
{
	json_t *list = json_array();
	AUTO_FACTS facts;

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
	return list;
}

void add_differences(struct blocks *blocks, const json_t *differences, const struct words *titles)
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
	if (add_table_if_any(blocks, &table, false))
		add_gap(blocks);
}
