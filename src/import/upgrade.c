#include "import/upgrade.h"

#include "import/unixbench/tests.h"

/* Takes the value's reference. */
static void supply(json_t *object, const char *key, json_t *value)
{
	if (!json_object_get(object, key))
		json_object_set(object, key, value);
	json_decref(value);
}

static void upgrade_row(json_t *row)
{
	const char *name = json_text_at(row, "name") ?: "";
	const struct ub_test *test = ub_test_named(name);

	supply(row, "control", json_boolean(text_starts(name, "control/")));
	supply(row, "aside", json_boolean(test && test->kind == UB_EXTRA));
}

static void upgrade_result(json_t *result)
{
	json_t *row;
	size_t i;

	json_array_foreach(json_at(result, "results"), i, row)
		upgrade_row(row);
}

void result_upgrade(json_t *root)
{
	json_t *side;
	size_t i;

	upgrade_result(root);
	json_array_foreach(json_at(root, "sides"), i, side)
		upgrade_result(side);
}
