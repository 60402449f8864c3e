/* The long forms: every fact about a machine, and those on which machines differ. */
#include "report/host.h"
#include "report/table.h"

#include <stdlib.h>
#include <string.h>

#define NAME_WIDTH 27
#define UNKNOWN "unknown"
#define VULNERABILITIES "Vulnerabilities"

struct field {
	const char *section, *name, *key;
};

static const struct field host_fields[] = {
	{ "CPU", "CPU name", "cpu.name" },
	{ "CPU", "vendor", "cpu.vendor" },
	{ "CPU", "family", "cpu.family" },
	{ "CPU", "model", "cpu.model" },
	{ "CPU", "stepping", "cpu.stepping" },
	{ "CPU", "microarchitecture", "cpu.microarchitecture" },
	{ "CPU", "microcode", "cpu.microcode" },
	{ "CPU", "PCID", "cpu.pcid" },
	{ "CPU", "INVPCID", "cpu.invpcid" },
	{ "CPU", "SMT", "cpu.smt" },
	{ "CPU", "CPUs online", "cpu.online" },
	{ "Kernel", "kernel release", "kernel.release" },
	{ "Kernel", "kernel build", "kernel.build" },
	{ "Kernel", "kernel build ID", "kernel.build_id" },
	{ "Kernel", "kernel compiler", "kernel.compiler" },
	{ "Kernel", "preemption", "kernel.preemption" },
	{ "Kernel", "HZ", "kernel.hz" },
	{ "Kernel", "idle driver", "kernel.idle_driver" },
	{ "Kernel", "clock source", "kernel.clocksource" },
	{ "Kernel", "boot parameters", "kernel.parameters" },
	{ "Kernel", "boot", "boot" },
	{ "Platform", "bare metal", "platform.bare_metal" },
	{ "Platform", "hypervisor", "platform.hypervisor" },
	{ "Platform", "cloud", "platform.cloud" },
	{ "Platform", "instance type", "platform.instance_type" },
	{ "Mitigations", "KPTI", "mitigations.kpti" },
	{ "Mitigations", "retpoline", "mitigations.retpoline" },
	{ "Mitigations", "Spectre v2 mode", "mitigations.spectre_v2_mode" },
};

static const struct field filesystem_fields[] = {
	{ "File system", "file system", "type" },
	{ "File system", "mount options", "options" },
	{ "File system", "rotational", "rotational" },
	{ "File system", "write cache", "write_cache" },
	{ "File system", "journal", "journal" },
	{ "File system", "fsync is free", "fsync_free" },
};

char *host_value_text(const json_t *value)
{
	struct words words = { 0 };

	if (json_is_boolean(value))
		return xstrdup(json_is_true(value) ? "yes" : "no");
	if (json_is_number(value))
		return xasprintf("%g", json_number_value(value));
	if (!json_is_array(value))
		return xstrdup(json_string_value(value));
	for (size_t i = 0; i < json_array_size(value); i++)
		if (json_is_string(json_array_get(value, i)))
			words_add(&words, "%s", json_string_value(json_array_get(value, i)));

	char *text = words.count ? words_join(&words, " ") : xstrdup("none");

	words_free(&words);
	return text;
}

static void add_fact(struct host_facts *facts, const char *prefix, struct field field,
		     const json_t *value)
{
	*PUSH(facts->at, facts->count) =
		(struct host_fact){ field.section, xstrdup(field.name),
				    xasprintf("%s%s", prefix, field.key), host_value_text(value) };
}

/* Here null means "none", and "unknown" would mislead. */
static bool applies(const json_t *host, const char *key)
{
	if (!strcmp(key, "platform.hypervisor"))
		return !json_true_at(host, "platform.bare_metal");
	if (!strcmp(key, "platform.cloud") || !strcmp(key, "platform.instance_type"))
		return json_at(host, "platform.cloud") || json_at(host, key);
	return true;
}

void host_facts(struct host_facts *facts, const json_t *host, const json_t *filesystem)
{
	const char *file;
	json_t *line;

	*facts = (struct host_facts){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(host_fields); i++)
		if (applies(host, host_fields[i].key))
			add_fact(facts, "", host_fields[i], json_at(host, host_fields[i].key));
	json_object_foreach(json_at(host, "mitigations.vulnerabilities"), file, line)
		add_fact(facts, "mitigations.vulnerabilities.",
			 (struct field){ VULNERABILITIES, file, file }, line);
	for (size_t i = 0; json_is_object(filesystem) && i < ARRAY_SIZE(filesystem_fields); i++)
		add_fact(facts, "filesystem.", filesystem_fields[i],
			 json_at(filesystem, filesystem_fields[i].key));
}

void host_facts_free(struct host_facts *facts)
{
	for (size_t i = 0; i < facts->count; i++) {
		free(facts->at[i].name);
		free(facts->at[i].key);
		free(facts->at[i].value);
	}
	free(facts->at);
	*facts = (struct host_facts){ 0 };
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

static void print_sections(FILE *out, const struct host_facts *facts)
{
	for (size_t i = 0; i < facts->count; i++) {
		const struct host_fact *fact = &facts->at[i];

		if (!i || strcmp(fact->section, fact[-1].section))
			fprintf(out, "%s%s\n", i ? "\n" : "", fact->section);
		print_pair(out, fact->name, fact->value, NAME_WIDTH);
	}
}

static void print_rows(FILE *out, const struct host_facts *facts, enum format format)
{
	struct table table = { 0 };

	table_column(&table, "section", NULL, 0);
	table_column(&table, "name", NULL, 0);
	table_column(&table, NULL, "key", 0);
	table_column(&table, "value", "value", COLUMN_PROSE);
	for (const struct host_fact *fact = facts->at; fact < facts->at + facts->count; fact++) {
		table_row(&table);
		table_text(&table, fact->section);
		table_text(&table, fact->name);
		table_text(&table, fact->key);
		table_text(&table, fact->value || format == FORMAT_CSV ? fact->value : UNKNOWN);
	}
	table_print(out, &table, format);
	table_free(&table);
}

void host_print(FILE *out, const json_t *host, enum format format)
{
	struct host_facts facts;

	host_facts(&facts, host, NULL);
	if (format == FORMAT_TABLE)
		print_sections(out, &facts);
	else
		print_rows(out, &facts, format);
	host_facts_free(&facts);
}

/* One host's facts, and their values by key. */
struct side {
	struct host_facts facts;
	json_t *values;
	bool lists_vulnerabilities;
};

static void side_read(struct side *side, const json_t *host, const json_t *filesystem)
{
	host_facts(&side->facts, host, filesystem);
	side->values = json_object();
	side->lists_vulnerabilities =
		json_object_size(json_at(host, "mitigations.vulnerabilities"));
	for (size_t i = 0; i < side->facts.count; i++)
		json_set_text(side->values, side->facts.at[i].key, side->facts.at[i].value);
}

static const char not_listed[] = "not listed by this kernel";

/* NULL if not known. */
static const char *side_value(const struct side *side, const struct host_fact *fact)
{
	const json_t *value = json_object_get(side->values, fact->key);
	const char *text = json_string_value(value);

	if (!value && side->lists_vulnerabilities && !strcmp(fact->section, VULNERABILITIES))
		return not_listed;
	return text && strcmp(text, UNKNOWN) ? text : NULL;
}

/* A kernel that has not heard of a flaw does as little about it as one that is not affected. */
static bool sides_disagree(const struct side *sides, size_t count, const struct host_fact *fact)
{
	const char *first = NULL;

	for (size_t i = 0; i < count; i++) {
		const char *value = side_value(&sides[i], fact);

		if (value == not_listed)
			value = "Not affected";
		if (first && value && strcmp(first, value))
			return true;
		if (!first)
			first = value;
	}
	return false;
}

static void add_difference(struct host_differences *differences, const struct side *sides,
			   size_t count, const struct host_fact *fact)
{
	struct host_difference *difference = PUSH(differences->at, differences->count);

	difference->section = fact->section;
	difference->name = xstrdup(fact->name);
	for (size_t i = 0; i < count; i++) {
		const char *value = side_value(&sides[i], fact);

		words_add(&difference->values, "%s", value ? value : UNKNOWN);
	}
}

void host_differences(struct host_differences *differences, const json_t *const *hosts,
		      const json_t *const *filesystems, size_t count)
{
	struct side *sides = xcalloc(count, sizeof(*sides));
	json_t *settled = json_pack("{sn}", "boot");

	*differences = (struct host_differences){ 0 };
	for (size_t i = 0; i < count; i++)
		side_read(&sides[i], hosts[i], filesystems ? filesystems[i] : NULL);
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < sides[i].facts.count; j++) {
			const struct host_fact *fact = &sides[i].facts.at[j];

			if (!json_object_get(settled, fact->key) &&
			    sides_disagree(sides, count, fact))
				add_difference(differences, sides, count, fact);
			json_object_set_new(settled, fact->key, json_null());
		}
	}
	for (size_t i = 0; i < count; i++) {
		host_facts_free(&sides[i].facts);
		json_decref(sides[i].values);
	}
	json_decref(settled);
	free(sides);
}

void host_differences_free(struct host_differences *differences)
{
	for (size_t i = 0; i < differences->count; i++) {
		free(differences->at[i].name);
		words_free(&differences->at[i].values);
	}
	free(differences->at);
	*differences = (struct host_differences){ 0 };
}

void host_print_differences(FILE *out, const struct host_differences *differences,
			    const char *const *labels, enum format format)
{
	struct table table = { 0 };

	if (!differences->count ||
	    (format != FORMAT_TABLE && format != FORMAT_MARKDOWN && format != FORMAT_HTML))
		return;
	table_column(&table, "what differs", NULL, 0);
	for (size_t i = 0; i < differences->at[0].values.count; i++)
		table_column(&table, labels[i], NULL, COLUMN_PROSE);
	for (size_t i = 0; i < differences->count; i++) {
		table_row(&table);
		table_text(&table, differences->at[i].name);
		for (size_t j = 0; j < differences->at[i].values.count; j++)
			table_text(&table, differences->at[i].values.at[j]);
	}
	table_print(out, &table, format);
	if (format == FORMAT_TABLE)
		fputc('\n', out);
	table_free(&table);
}
