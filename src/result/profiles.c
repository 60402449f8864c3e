#include "result/profiles.h"

#include <math.h>

void profile_pool(json_t **pool, const struct row *row)
{
	for (size_t i = 0; i < row->nr_rounds; i++) {
		const json_t *profile = row->rounds[i].profile;

		if (profile && !*pool)
			*pool = json_deep_copy(profile);
		else if (profile)
			totals_merge(json_at(*pool, "samples"), json_at(profile, "samples"));
	}
}

double profile_ns(const json_t *profile, const char *function, double op_ns)
{
	json_t *samples = json_at(profile, "samples");

	return op_ns * json_number_at(profile, "cpus") * totals_at(samples, function) /
	       totals_sum(samples);
}

json_t *profile_summary(const struct result *result, const struct row *row)
{
	json_t *pool = NULL;
	struct words names = { 0 };

	(void)result;
	profile_pool(&pool, row);
	if (!pool)
		return json_null();

	json_t *samples = json_at(pool, "samples"), *functions = json_array();
	const double total = totals_sum(samples);

	totals_names(&names, samples);
	for (size_t i = 0; i < names.count; i++) {
		const double share = totals_at(samples, names.at[i]) / total;

		json_array_append_new(functions,
				      json_pack("{ss so so}", "name", names.at[i], "share",
						json_number(share), "ns",
						json_number(share * json_number_at(pool, "cpus") *
							    row->ns_per_op)));
	}

	json_t *summary = json_pack("{so so so}", "event", json_text(json_text_at(pool, "event")),
				    "samples", json_number(total), "functions", functions);

	words_free(&names);
	json_decref(pool);
	return summary;
}

void profile_check(struct reader *reader, const json_t *profile)
{
	json_t *samples = read_typed(reader, profile, "samples", JSON_OBJECT), *value;
	const char *name;

	if (!profile)
		return;
	need_number(reader, json_at(profile, "cpus"), "cpus", (struct range){ 1, 1e6 });
	json_object_foreach(samples, name, value)
		need_number(reader, value, name, (struct range){ 0, 1e15 });
	if (totals_sum(samples) < 1)
		reader_fail(reader, "its profile has no \"samples\"");
}
