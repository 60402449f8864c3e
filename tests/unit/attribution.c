/* The intervals of an attribution, and what counts as an active mitigation. */
#include "unit.h"

#include "analysis/attribution.h"
#include "host/mitigations.h"
#include "util/rng.h"

#include <math.h>
#include <string.h>

#define DEFAULT_NS 1000.0
#define NR_CAUSES 3
#define NR_ROWS 2

/* The single costs, and then the total, which leaves 150 ns unexplained. */
static const double costs_ns[NR_CAUSES + 1] = { 400, 50, 0, 600 };

/* Every boot is off by up to a tenth of the default's time. */
static void simulate(struct document *doc, size_t rounds, struct rng *rng)
{
	*doc = (struct document){ .paired = true };
	for (size_t side = 0; side < NR_CAUSES + 2; side++) {
		struct result *result = document_add_result(doc);
		const char *role = !side ? "default" : side <= NR_CAUSES ? "one" : "all";
		const double ns = DEFAULT_NS - (side ? costs_ns[side - 1] : 0);

		result->side = json_pack("{s{ss}}", "attribute", "role", role);
		for (unsigned int i = 0; i < NR_ROWS; i++) {
			struct row *row = result_add_row(result, i ? "a/b" : "a/c", as_copies(1));

			for (size_t round = 0; round < rounds; round++)
				round_add_batch(row_add_round(row), 1,
						ns + 200 * (rng_uniform(rng) - 0.5));
			row_summarise(row);
		}
	}
}

static bool covers(const struct cost *cost, double ns)
{
	return cost->ns.low <= ns && ns <= cost->ns.high && cost->share.low <= ns / DEFAULT_NS &&
	       ns / DEFAULT_NS <= cost->share.high;
}

static bool row_is_covered(const struct attributed_row *row)
{
	bool covered = covers(&row->total, costs_ns[NR_CAUSES]) && covers(&row->remainder, 150);
	double sum_ns = row->remainder.ns.value;

	for (size_t i = 0; i < NR_CAUSES; i++) {
		covered &= covers(&row->costs[i], costs_ns[i]);
		sum_ns += row->costs[i].ns.value;
	}
	assert_true(fabs(sum_ns - row->total.ns.value) < 1e-9);
	return covered;
}

static void intervals_hold_for_the_whole_table(void **state)
{
	const size_t fewest = pairs_needed(NR_ROWS * attribution_intervals(NR_CAUSES));
	struct rng rng = { 5 };

	(void)state;
	for (size_t rounds = fewest; rounds <= 3 * fewest; rounds += fewest) {
		size_t misses = 0;

		for (int table = 0; table < 400; table++) {
			struct attribution attribution;
			struct document doc;

			simulate(&doc, rounds, &rng);
			assert_true(is_attribution(&doc));
			attribution_of(&attribution, &doc);
			misses += !row_is_covered(&attribution.rows[0]) ||
				  !row_is_covered(&attribution.rows[1]);
			attribution_free(&attribution);
			document_free(&doc);
		}
		assert_in_range(misses, 0, 20);
	}
}

static void one_round_fewer_gives_no_interval(void **state)
{
	struct rng rng = { 5 };
	struct attribution attribution;
	struct document doc;

	(void)state;
	simulate(&doc, pairs_needed(NR_ROWS * attribution_intervals(NR_CAUSES)) - 1, &rng);
	attribution_of(&attribution, &doc);
	assert_true(isnan(attribution.rows[0].remainder.ns.low));
	assert_null(largest_cause(&attribution, &attribution.rows[0]));
	attribution_free(&attribution);
	document_free(&doc);
}

static void assert_active(const char *file, const char *line, const char *expected)
{
	json_t *host = json_pack("{s{s{ss}}}", "mitigations", "vulnerabilities", file, line);
	struct words names = { 0 };
	struct mitigations list;

	mitigations_of(&list, host);
	for (size_t i = 0; i < list.count; i++)
		if (mitigation_is_active(&list.at[i], host))
			words_add(&names, "%s", list.at[i].name);

	char *found = words_join(&names, ",");

	assert_string_equal(found, expected);
	free(found);
	words_free(&names);
	mitigations_free(&list);
	json_decref(host);
}

static void lines_show_what_is_active(void **state)
{
	(void)state;
	assert_active("spectre_v2",
		      "Mitigation: Enhanced / Automatic IBRS; IBPB: conditional; RSB filling; "
		      "PBRSB-eIBRS: SW sequence; BHI: SW loop, KVM: SW loop",
		      "Spectre v2,BHI,IBPB");
	assert_active("spectre_v2",
		      "Vulnerable; IBPB: disabled; STIBP: disabled; PBRSB-eIBRS: Vulnerable; BHI: "
		      "Vulnerable, KVM: SW loop",
		      "");
	assert_active("spectre_v2",
		      "Mitigation: Full generic retpoline, IBPB: always-on, IBRS_FW, STIBP: forced",
		      "Spectre v2,IBPB,STIBP");
	assert_active("spectre_v2", "Vulnerable: Minimal generic ASM retpoline", "Spectre v2");
	assert_active("spectre_v1",
		      "Vulnerable: __user pointer sanitization and usercopy barriers only; no "
		      "swapgs barriers",
		      "");
	assert_active("mds", "Vulnerable: Clear CPU buffers attempted, no microcode", "MDS");
	assert_active("spec_rstack_overflow", "Vulnerable: Safe RET, no microcode", "SRSO");
	assert_active("itlb_multihit", "KVM: Mitigation: VMX disabled", "");
	assert_active("unheard_of", "Mitigation: Something", "unheard_of");
}

UNIT("attribution")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intervals_hold_for_the_whole_table),
		cmocka_unit_test(one_round_fewer_gives_no_interval),
		cmocka_unit_test(lines_show_what_is_active),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
