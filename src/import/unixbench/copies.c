#include "import/unixbench/unixbench.h"

#include "result/unixbench.h"

struct copies_seen {
	unsigned int known;
	bool several, unknown;
};

static void look_at(struct copies_seen *seen, struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];

		seen->unknown |= result->imported && !row->tasks.count;
		if (row->tasks.count && ub_test_named(row->name)) {
			seen->several |= seen->known && seen->known != row->tasks.count;
			seen->known = row->tasks.count;
		}
	}
}

static void assume(struct copies_seen *seen, struct result *result)
{
	for (size_t i = 0; result->imported && i < result->nr_rows; i++) {
		struct row *row = &result->rows[i];

		if (!row->tasks.count) {
			row->tasks.count = seen->known;
			row->ns_per_op *= seen->known;
		}
	}
	notices_remove(&result->notices, NOTICE_COPIES_UNKNOWN);
}

static void visit(struct document *docs, size_t count, struct copies_seen *seen,
		  void (*visitor)(struct copies_seen *seen, struct result *result))
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < docs[i].nr_results; j++)
			visitor(seen, &docs[i].results[j]);
}

void ub_match_copies(struct document *docs, size_t count, struct notices *notices)
{
	struct copies_seen seen = { 0 };

	visit(docs, count, &seen, look_at);
	if (!seen.unknown || !seen.known)
		return;
	if (seen.several) {
		notices_add(notices, NOTICE_COPIES_UNKNOWN,
			    "a run that does not say how many copies ran cannot be matched with "
			    "one of several passes; put the line 'running N parallel copies of "
			    "tests' above it");
		return;
	}
	visit(docs, count, &seen, assume);
	notices_add(notices, NOTICE_COPIES_UNKNOWN,
		    "a run that does not say how many copies ran is taken to have had %u, "
		    "like the others; if it had not, the ratios mean nothing",
		    seen.known);
}
