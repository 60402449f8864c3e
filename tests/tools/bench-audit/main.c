/*
 * bench-audit calls|growth [PATTERN...]
 *
 * Runs benchmarks under ptrace, each in a new directory below the current one, and prints a line
 * for each: "ok", "skipped" or "FAILED". Rows in test/ run only when a pattern starts with test/.
 */
#include "census.h"

#include "worker/registry.h"

#include <string.h>

static bool is_test(const char *name)
{
	return !strncmp(name, "test/", strlen("test/"));
}

static int select_rows(struct selection *rows, char **patterns, bool *tests)
{
	struct error err;
	int ret = *patterns ? 0 : selection_add(rows, "all", &err);

	for (; *patterns && !ret; patterns++) {
		ret = selection_add(rows, *patterns, &err);
		*tests |= is_test(*patterns);
	}
	if (ret)
		say("%s", err.text);
	return ret;
}

int main(int argc, char **argv)
{
	const bool calls = argc > 1 && !strcmp(argv[1], "calls");
	struct selection rows = { 0 };
	bool tests = false;

	if (!calls && (argc < 2 || strcmp(argv[1], "growth"))) {
		say("usage: bench-audit calls|growth [PATTERN...]");
		return 2;
	}

	int status = select_rows(&rows, argv + 2, &tests) ? 2 : 0;

	for (size_t i = 0; i < rows.count && status != 2; i++)
		if ((tests || !is_test(rows.at[i]->name)) &&
		    !audit_passes(rows.at[i], calls ? audit_calls : audit_growth))
			status = 1;
	selection_free(&rows);
	return status;
}
