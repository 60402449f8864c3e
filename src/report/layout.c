#include "report/layout.h"

#include "report/comparison/comparison.h"

static const struct layout layouts[NR_METRIC_KINDS] = {
	[METRIC_TIME] = {
		.sections = (const struct section *const[]){ &times_section, &scaling_section, &indexes_section, &latency_section, &counters_section, &profile_section, NULL },
		.add_changes = add_time_changes,
		.add_answer = add_time_answer,
		.needs_tables = true,
		.fields = time_fields,
		.baseline_title = "baseline",
		.method = "Time per operation.",
	},
	[METRIC_COUNT] = {
		.sections = (const struct section *const[]){ &counts_section, &counted_functions_section, &own_shared_section, &other_shared_section, NULL },
		.add_changes = add_count_changes,
		.fields = count_fields,
		.add_keys = add_count_keys,
		.add_answer = add_count_answer,
		.baseline_title = "instructions",
		.method = "Kernel instructions of one operation under QEMU. They are not time.",
	},
};

const struct layout *layout_of(const struct metric *metric)
{
	return &layouts[metric->kind];
}
