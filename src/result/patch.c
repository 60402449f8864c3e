#include "result/patch.h"

#include <limits.h>

static bool is_ascending(const json_t *lines)
{
	double last = 0;

	for (size_t i = 0; i < json_array_size(lines); i++) {
		if (!(json_number_at_index(lines, i) >= last + 1))
			return false;
		last = json_number_at_index(lines, i);
	}
	return json_is_array(lines) && last <= UINT_MAX;
}

static bool is_change(const json_t *entry)
{
	const char *kind = json_text_at(entry, "kind");

	return json_text_at(entry, "file") && is_ascending(json_at(entry, "lines")) &&
	       is_ascending(json_at(entry, "removed_lines")) &&
	       (text_is(kind, REACH_NO_CODE) ||
		(text_is(kind, REACH_CODE) && json_text_at(entry, "function")) ||
		(text_is(kind, REACH_NOT_BUILT) && json_text_at(entry, "needs")));
}

void patch_check(struct reader *reader, const json_t *patch)
{
	const json_t *changes = read_typed(reader, patch, "changes", JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(changes); i++)
		if (!is_change(json_array_get(changes, i)))
			reader_fail(reader, "entry %zu of its \"patch\" is no change to a file",
				    i + 1);
}
