#include "result/unixbench.h"

#include <math.h>
#include <stdlib.h>

struct ub_pass ub_empty_pass(unsigned int run, unsigned int copies)
{
	struct ub_pass pass = { .run = run, .copies = copies, .system = NAN, .score = NAN };

	for (size_t i = 0; i < UB_NR_TESTS; i++)
		pass.figures[i] = NAN;
	return pass;
}

void ub_pass_score(struct ub_pass *pass)
{
	double system_logs = 0, all_logs = 0;
	unsigned int nr_system = 0;

	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		const struct ub_test *test = &ub_tests[i];

		if (isnan(pass->figures[i]) || test->baseline == 0)
			continue;

		const double index_log = log(ub_test_index(test, pass->figures[i]));

		all_logs += index_log;
		pass->nr_scored++;
		if (test->kind == UB_SYSTEM) {
			system_logs += index_log;
			nr_system++;
		}
	}
	pass->system = nr_system == UB_NR_SYSTEM ? exp(system_logs / nr_system) : NAN;
	pass->score = pass->nr_scored ? exp(all_logs / pass->nr_scored) : NAN;
}

struct ub_pass *ub_passes(const struct result *result, size_t *count)
{
	struct ub_pass *passes = NULL;

	*count = 0;
	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];
		const struct ub_test *test = ub_test_named(row->name);
		size_t at = 0;

		if (!test || row->tasks.threaded)
			continue;
		while (at < *count &&
		       (passes[at].run != row->run || passes[at].copies != row->tasks.count))
			at++;
		if (at == *count)
			*PUSH(passes, *count) = ub_empty_pass(row->run, row->tasks.count);
		passes[at].rows[test - ub_tests] = row;
		if (row_has_time(row))
			passes[at].figures[test - ub_tests] = row->ops_per_s * test->work;
	}
	for (size_t i = 0; i < *count; i++)
		ub_pass_score(&passes[i]);
	return passes;
}

const json_t *ub_run_notes(const struct result *result, unsigned int run)
{
	const json_t *runs = json_at(result->imported, "runs");

	for (size_t i = 0; i < json_array_size(runs); i++)
		if (json_number_at(json_array_get(runs, i), "run") == run)
			return json_array_get(runs, i);
	return NULL;
}

json_t *ub_pass_json(const struct ub_pass *pass)
{
	json_t *index = json_object();

	json_set_number(index, "copies", pass->copies ? (double)pass->copies : NAN);
	json_set_number(index, "system", pass->system);
	json_set_number(index, "unixbench", pass->score);
	json_set_number(index, "tests", pass->nr_scored);
	return index;
}

json_t *ub_indexes_json(const struct result *result)
{
	size_t count = 0;
	struct ub_pass *passes = ub_passes(result, &count);
	json_t *indexes = json_array();

	for (const struct ub_pass *pass = passes; count--; pass++) {
		if (!pass->nr_scored)
			continue;

		json_t *index = ub_pass_json(pass);

		json_set_number(index, "run", pass->run ? (double)pass->run : NAN);
		json_set_number(index, "printed",
				json_number_at(ub_run_notes(result, pass->run), "printed_score"));
		json_array_append_new(indexes, index);
	}
	free(passes);
	return indexes;
}
