/* Walks the table of conditions. */
#include "result/conditions.h"
#include "result/fields.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define NOT_LISTED "not listed by this kernel"

char *value_text(const json_t *value)
{
	AUTO_WORDS words = { 0 };

	if (json_is_boolean(value))
		return xstrdup(json_is_true(value) ? "yes" : "no");
	if (json_is_number(value))
		return xasprintf("%.10g", json_number_value(value));
	if (!json_is_array(value))
		return xstrdup(json_string_value(value));
	for (size_t i = 0; i < json_array_size(value); i++)
		if (json_is_string(json_array_get(value, i)))
			words_add(&words, "%s", json_string_value(json_array_get(value, i)));

	return words.count ? words_join(&words, " ") : xstrdup("none");
}

/* is_ours tells that syscost itself measured it, and so would have stored what there was. */
static char *fact_value(const struct condition *condition, bool is_ours, const json_t *stored,
			const char *member)
{
	const json_t *value = member ? json_object_get(stored, member) : stored;

	if (!value && condition->topic == TOPIC_VULNERABLE && json_object_size(stored))
		return xstrdup(NOT_LISTED);
	if (!value && condition->absent && is_ours)
		return xstrdup(condition->absent);

	char *text = value_text(value), *dot = text ? strchr(text, '.') : NULL;

	if (condition->is_version && dot)
		*strchrnul(dot + 1, '.') = '\0';
	return text;
}

/* A kernel that has not heard of a flaw does as little about it as one that is not affected. */
static const char *known(const char *value)
{
	return text_is(value, NOT_LISTED)  ? "Not affected"
	       : text_is(value, "unknown") ? NULL
					   : value;
}

static void add_fact(struct facts *facts, const struct condition *condition,
		     const struct result *const *results, const struct row *const *rows,
		     json_t *const *stored, const char *member)
{
	struct fact *fact = PUSH(facts->at, facts->count);
	const char *first = NULL;

	fact->condition = condition;
	fact->meaning = condition->of_times && results && results[0]->counted ? OTHER_SETTING
									      : condition->meaning;
	fact->name = xstrdup(member ?: condition->name);
	fact->key = xasprintf(member ? "%s.%s" : "%s", condition->path, member);
	fact->values = xcalloc(facts->nr_results, sizeof(*fact->values));
	for (size_t i = 0; i < facts->nr_results; i++) {
		const bool is_ours = rows ? rows[i] != NULL : !results[i]->imported;

		fact->values[i] = fact_value(condition, is_ours, stored[i], member);

		const char *value = known(fact->values[i]);

		fact->differs |= first && value && strcmp(first, value);
		first = first ?: value;
	}
}

void facts_of(struct facts *facts, const struct result *const *results,
	      const struct row *const *rows, size_t count)
{
	json_t **stored = xcalloc(count, sizeof(json_t *)), *value;
	const char *member;

	*facts = (struct facts){ .nr_results = count };
	for (const struct condition *at = conditions; at->path; at++) {
		if ((at->topic == TOPIC_ROW) != (rows != NULL))
			continue;

		AUTO_JSON *members = json_object();

		for (size_t i = 0; i < count; i++) {
			stored[i] = !rows     ? fields_at(result_fields, results[i], at->path)
				    : rows[i] ? fields_at(row_fields, rows[i], at->path)
					      : NULL;
			if (json_is_null(stored[i]))
				stored[i] = NULL;
			json_object_update(members, stored[i]);
		}
		if (!at->members)
			add_fact(facts, at, results, rows, stored, NULL);
		json_object_foreach(members, member, value)
			if (at->members && !fnmatch(at->members, member, 0))
				add_fact(facts, at, results, rows, stored, member);
		for (size_t i = 0; i < count; i++)
			json_decref(stored[i]);
	}
	free(stored);
}

void facts_free(struct facts *facts)
{
	for (size_t i = 0; i < facts->count; i++) {
		for (size_t j = 0; j < facts->nr_results; j++)
			free(facts->at[i].values[j]);
		free(facts->at[i].values);
		free(facts->at[i].name);
		free(facts->at[i].key);
	}
	free(facts->at);
}

const struct fact *facts_difference(const struct facts *facts, unsigned int meanings)
{
	for (size_t i = 0; i < facts->count; i++)
		if (facts->at[i].differs && (facts->at[i].meaning & meanings))
			return &facts->at[i];
	return NULL;
}

char *fact_values(const struct facts *facts, const struct fact *fact)
{
	struct words values = { 0 };

	for (size_t i = 0; i < facts->nr_results; i++)
		if (known(fact->values[i]))
			words_add_once(&values, fact->values[i]);
	return words_take(&values, ", ");
}

static bool differ(const struct result *const *results, const struct row *const *rows, size_t count,
		   unsigned int meanings)
{
	AUTO_FACTS facts;

	facts_of(&facts, results, rows, count);

	return facts_difference(&facts, meanings);
}

bool results_differ(const struct result *const *results, size_t count, unsigned int meanings)
{
	return differ(results, NULL, count, meanings);
}

bool rows_differ_in_work(const struct row *a, const struct row *b)
{
	return differ(NULL, (const struct row *[]){ a, b }, 2, OTHER_WORK);
}

void conditions_warn(struct notices *notices, const struct result *const *results,
		     const struct row *const *rows, const char *first, const char *second)
{
	AUTO_FACTS facts;

	facts_of(&facts, results, rows, 2);

	const struct fact *machine = facts_difference(&facts, OTHER_MACHINE);

	if (machine)
		notices_add(notices, "machine",
			    "the %s differ between %s and %s, so the ratios compare machines, not "
			    "only kernels",
			    machine->condition->topic == TOPIC_CPU ? "CPUs" : "platforms", first,
			    second);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++) {
		const bool work = fact->meaning == OTHER_WORK && !rows;

		if (fact->differs && (work || fact->condition->caveat))
			notices_add(notices, work ? "work" : "setting",
				    "%s and %s differ in %s (%s against %s), so %s", first, second,
				    fact->name, fact->values[0], fact->values[1],
				    !work ? fact->condition->caveat
				    : results[0]->counted
					    ? "their counts cannot be compared; count both anew"
					    : "they did not time the same work");
	}
}

/* What is as it would be by default goes without saying. */
static void say_pattern(struct words *items, const char *pattern, const json_t *value)
{
	const int length = (int)strcspn(pattern, "%|");
	const char *rest = pattern + length + 1;
	AUTO_FREE char *text = value_text(value);

	if (pattern[length] == '%' && text && *text && strcmp(text, "none"))
		words_add(items, "%.*s%s%s", length, pattern, text, rest);
	else if (pattern[length] == '|' && json_is_true(value) && length)
		words_add(items, "%.*s", length, pattern);
	else if (pattern[length] == '|' && json_is_false(value) && *rest)
		words_add(items, "%s", rest);
}

void conditions_say(struct words *items, const struct result *result, enum topic topic, bool brief)
{
	for (const struct condition *at = conditions; at->path; at++) {
		if (at->topic != topic || (brief && !at->brief))
			continue;

		AUTO_JSON *value = fields_at(result_fields, result, at->path);

		if (at->say)
			at->say(items, result);
		else if (at->head)
			say_pattern(items, at->head, value);
	}
}
