#include "report/shared.h"

static void add_role(struct words *phrases, const json_t *item, const char *role, const char *verb,
		     size_t most)
{
	struct words names = { 0 }, placed = { 0 };

	json_argv_at(item, role, &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *place = json_string_value(
			json_object_get(json_at(item, SHARED_PLACES), names.at[i]));

		words_add(&placed, place ? "%s (%s)" : "%s", names.at[i], place);
	}
	words_free(&names);

	AUTO_FREE char *list = words_take_some(&placed, most);

	if (*list)
		words_add(phrases, "%s %s", verb, list);
}

void shared_describe(struct words *lines, const json_t *entry, size_t most)
{
	const json_t *item = json_at(entry, "item");
	struct words phrases = { 0 }, rows = { 0 };
	const char *row;
	json_t *value;

	add_role(&phrases, item, SHARED_WRITERS,
		 json_true_at(item, "true_sharing") ? "written by" : "falsely shared; written by",
		 most);
	add_role(&phrases, item, SHARED_READERS, "read by", most);
	add_role(&phrases, item, SHARED_BYSTANDERS, "bystanders:", most);
	add_role(&phrases, item, SHARED_NEIGHBOURS, "placed beside", most);
	words_give(lines, words_take(&phrases, "; "));
	json_object_foreach(json_at(entry, "rows"), row, value)
		words_add(&rows, "%s", row);
	words_give(lines, words_take_some(&rows, most));
}

const char *shared_hint(json_t *map)
{
	const char *title;
	json_t *entry;

	json_object_foreach(map, title, entry)
		if (json_true_at(entry, "item.static") && !json_at(entry, "item.symbol"))
			return "For the names of variables, give --symbols the kernel's System.map "
			       "or vmlinux, "
			       "or build it with CONFIG_KALLSYMS_ALL.";
	return NULL;
}
