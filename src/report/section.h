/* A section is a table of its own for people, and a stretch of columns in CSV. */
#pragma once

#include "report/table.h"
#include "result/result.h"

struct section {
	bool (*applies)(const struct row *row);
	void (*columns)(struct table *table);
	void (*cells)(struct table *table, const struct result *result, const struct row *row);
	void (*notes)(struct words *notes, const struct result *result);
	/* In place of the first three, for a table whose lines are not the result's rows. */
	void (*whole)(struct table *table, const struct result *result);
};

extern const struct section times_section, scaling_section, latency_section, counters_section,
	profile_section;
extern const struct section counts_section, counted_functions_section;
