/* The time in each kernel function. */
#include "report/blame.h"
#include "report/result/sections.h"
#include "result/profiles.h"

static struct figure own_time(const json_t *entry)
{
	return time_brief_text(json_number_at(entry, "ns"));
}

static void shares_table(struct table *table, const struct listing *listing)
{
	static const struct blame_column columns[] = {
		{ "share", COLUMN_RIGHT, blame_share },
		{ "time/op", COLUMN_RIGHT, own_time },
		{ 0 },
	};

	blame_columns(table, columns);
	for (size_t i = 0; i < listing->count; i++) {
		AUTO_JSON *summary = profile_summary(listing->result, listing->rows[i]);

		blame_rows(table, columns, listing->rows[i]->name, json_at(summary, "functions"),
			   most_profiled(listing->count));
	}
}

static void method_notes(struct words *notes, const struct listing *listing)
{
	const char *event = NULL;
	bool spread = false;

	for (size_t nth = 0; nth < listing->count; nth++) {
		const struct row *row = listing->rows[nth];

		for (size_t i = 0; i < row->nr_rounds; i++) {
			event = event ?: json_text_at(row->rounds[i].profile, "event");
			spread |= json_number_at(row->rounds[i].profile, "cpus") > 1;
		}
	}
	if (event)
		words_add(
			notes,
			"A function's time is its share of the %s samples, without what it calls. "
			"--format json has the smaller ones.",
			event);
	if (text_is(event, "cpu-clock"))
		words_add(notes, "A clock cannot sample while interrupts are off, so that time is "
				 "named after where they come on again.");
	if (spread)
		words_add(notes, "Where a row uses several CPUs, the time of all is added up.");
}

const struct section profile_section = { .notes = method_notes, .table = shares_table };
