/* The counts that `try` keeps beside each kernel, so that the next need not boot it again. */
#include "cli/cli.h"
#include "import/import.h"
#include "result/store.h"

#include <inttypes.h>

/* A side's description has the builds of syscost and QEMU, and all that it was booted with. */
static char *path_for(const struct plan *plan, size_t side, const char *kernel)
{
	AUTO_JSON *description = json_copy(plan->sides[side].description);

	json_object_del(description, "commit");
	json_object_del(description, "subject");

	AUTO_FREE char *text = json_dumps(description, JSON_SORT_KEYS);
	uint64_t key = text_hash(0, text);

	for (const struct planned_row *row = plan->rows; row < plan->rows + plan->nr_rows; row++)
		key = text_hash(key + 2 * (uint64_t)row->tasks.count + row->tasks.threaded,
				row->bench->name);
	return xasprintf("%s/counts-%016" PRIx64 ".json", kernel, key);
}

/* What a guest loads or runs first is known only by its name. */
static bool can_be_kept(const struct side *side)
{
	return !json_text_at(side->description, "modules") &&
	       !json_text_at(side->description, "setup");
}

void counts_recall(struct plan *plan, const struct words *kernels, struct document *docs)
{
	struct error ignored;

	for (size_t side = 0; side < plan->nr_sides; side++) {
		AUTO_FREE char *path = path_for(plan, side, kernels->at[side]);

		if (can_be_kept(&plan->sides[side]) && !document_load(&docs[side], path, &ignored))
			plan->sides[side].earlier = docs[side].results;
	}
}

void counts_keep(const struct measurement *measurement, const struct words *kernels)
{
	const struct plan *plan = &measurement->plan;
	struct error err;

	for (size_t side = 0; side < measurement->doc.nr_results; side++) {
		struct result *result = &measurement->doc.results[side];
		AUTO_FREE char *path = path_for(plan, side, kernels->at[side]);

		if (can_be_kept(&plan->sides[side]) && !result->partial &&
		    !notices_have(&result->notices, NOTICE_NO_LINES) &&
		    document_save(&(struct document){ result, .nr_results = 1 }, NULL, path, &err))
			say_warning("the counts are not kept for the next try: %s", err.text);
	}
}
