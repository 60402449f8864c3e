/* Properties of the matching of call trees, on random ones. */
#include "unit.h"

#include "analysis/causes/causes.h"
#include "util/rng.h"

#define TRIALS 2000

static const char *const names[] = { "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l" };

static double random_below(struct rng *rng, uint64_t end)
{
	return (double)(rng_next(rng) % end);
}

static struct estimate exactly(double value)
{
	return (struct estimate){ value, value, value };
}

static struct node *random_node(struct rng *rng, struct node *root)
{
	struct node *chosen = root;
	uint64_t seen = 1;

	for_each_node(node, root)
		chosen = random_below(rng, ++seen) == 0 ? node : chosen;
	return chosen;
}

static void grow(struct rng *rng, struct node *root, int count)
{
	while (count--) {
		struct node *node = node_callee(random_node(rng, root),
						names[rng_next(rng) % ARRAY_SIZE(names)]);

		node->own.of[MEASURE_CALLS] = exactly(1 + random_below(rng, 2));
		node->own.of[MEASURE_OWN] = exactly(1 + random_below(rng, 200));
	}
}

/* Both start as the same tree. */
static void plant(struct node *roots[2], uint64_t seed)
{
	for (size_t side = 0; side < 2; side++)
		grow(&(struct rng){ seed }, roots[side] = tree_new(), 30);
}

static void the_causes_add_up_to_the_change(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= TRIALS; seed++) {
		struct rng rng = { ~seed };
		struct node *roots[2];
		double sum = 0;
		const char *name;
		json_t *cause;

		plant(roots, seed);
		grow(&rng, roots[0], (int)(seed % 13));
		grow(&rng, roots[1], (int)(seed % 17));

		AUTO_JSON *causes = trees_match(roots, true, NULL);

		json_object_foreach(causes, name, cause)
			sum += json_number_at(cause, "change");
		assert_close(sum, node_inclusive(roots[1]).value - node_inclusive(roots[0]).value,
			     0);
		tree_free_at(&roots[0]);
		tree_free_at(&roots[1]);
	}
}

static void a_rename_is_no_cause_and_hides_none(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= TRIALS; seed++) {
		struct rng rng = { ~seed };
		struct node *roots[2];

		plant(roots, seed);

		struct rng alike = rng;
		struct node *old = random_node(&alike, roots[0]);
		struct node *renamed = random_node(&rng, roots[1]),
			    *edited = random_node(&rng, roots[1]);

		if (edited->name && edited != renamed)
			edited->own.of[MEASURE_OWN] =
				exactly(edited->own.of[MEASURE_OWN].value + 7);
		if (renamed->name) {
			old->name = "old_name";
			renamed->name = "new_name";
		}

		AUTO_JSON *causes = trees_match(roots, true, NULL);
		const bool has_edit = edited->name && edited != renamed;

		assert_int_equal(json_object_size(causes), has_edit);
		if (has_edit)
			assert_close(
				json_number_at(json_object_get(causes, edited->name), "change"), 7,
				0);
		tree_free_at(&roots[0]);
		tree_free_at(&roots[1]);
	}
}

UNIT("causes")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_causes_add_up_to_the_change),
		cmocka_unit_test(a_rename_is_no_cause_and_hides_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
