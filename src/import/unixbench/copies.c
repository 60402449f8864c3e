#include "import/unixbench/copies.h"

#include "import/unixbench/import.h"

#include <string.h>

struct copies_seen {
	unsigned int known;
	bool several, unknown;
};

static void look_at(struct copies_seen *seen, struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];

		seen->unknown |= result->imported && !row->copies;
		if (row->copies && ub_test_named(row->name)) {
			seen->several |= seen->known && seen->known != row->copies;
			seen->known = row->copies;
		}
	}
}

static void assume(struct copies_seen *seen, struct result *result)
{
	struct words kept = { 0 };

	for (size_t i = 0; result->imported && i < result->nr_rows; i++) {
		struct row *row = &result->rows[i];

		if (!row->copies) {
			row->copies = seen->known;
			row->ns_per_op *= seen->known;
		}
	}
	for (size_t i = 0; i < result->warnings.count; i++)
		if (strcmp(result->warnings.at[i], UB_COPIES_UNKNOWN))
			words_add(&kept, "%s", result->warnings.at[i]);
	words_free(&result->warnings);
	result->warnings = kept;
}

static void visit(struct document *docs, size_t count, struct copies_seen *seen,
		  void (*visitor)(struct copies_seen *seen, struct result *result))
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < docs[i].nr_results; j++)
			visitor(seen, &docs[i].results[j]);
}

void ub_match_copies(struct document *docs, size_t count, struct words *warnings)
{
	struct copies_seen seen = { 0 };

	visit(docs, count, &seen, look_at);
	if (!seen.unknown || !seen.known)
		return;
	if (seen.several) {
		words_add(warnings,
			  "a run that does not say how many copies ran cannot be matched with "
			  "one of several passes; put the line 'running N parallel copies of "
			  "tests' above it");
		return;
	}
	visit(docs, count, &seen, assume);
	words_add(warnings,
		  "a run that does not say how many copies ran is taken to have had %u, "
		  "like the others; if it had not, the ratios mean nothing",
		  seen.known);
}
