#include "unit.h"

#include "result/tree.h"

/* The figures are those of sched_setaffinity on Linux 7.3, alone and after other rows. */
static void a_count_that_swaps_sheaves_covers_one_that_does_not(void **state)
{
	json_t *count = json_loads("{\"instructions\": 2499, \"boots\": 7, \"functions\": "
				   "{\"rest\": 2427}}",
				   0, NULL);

	(void)state;
	count_allow_for_history(count);
	assert_true(count_is_exact(count));
	totals_add(json_at(count, "functions"), "__pcs_replace_full_main", 37);
	totals_add(json_at(count, "functions"), "__pcs_replace_empty_main", 35);
	count_allow_for_history(count);
	assert_int_equal(count_total(count).low, 2355);
	assert_int_equal(count_total(count).high, 2499);
	json_decref(count);
}

/* The totals are those of fallocate alone. After fsync it takes 28,649, with 215 locked. */
static void a_count_that_allocates_blocks_covers_any_state_of_the_disk(void **state)
{
	AUTO_JSON *count = json_loads(
		"{\"instructions\": 58475, \"events\": {\"locked\": 220}, \"functions\": "
		"{\"rest\": 24668, \"_find_next_bit\": 24246, \"ext4_mb_new_blocks\": 9561}, "
		"\"calls\": [[0, \"rest\", 1, 24668, 0, 200], [1, \"_find_next_bit\", 1, 100], "
		"[1, \"ext4_mb_new_blocks\", 1, 9561, 0, 20], "
		"[2, \"_find_next_bit\", 11, 24146]]}",
		0, NULL);

	(void)state;
	count_allow_for_history(count);

	AUTO_JSON *boots = json_pack("[OO]", count, count), *merged = counts_merge(boots);
	AUTO_TREE *root = tree_of(merged);

	assert_false(count_is_exact(merged));
	assert_int_equal(count_total(merged).low, 24768);
	assert_int_equal(count_total(merged).high, 58475);
	assert_int_equal(node_inclusive(root).low, 24768);
	assert_int_equal(count_part(merged, COUNT_EVENTS, "locked").low, 200);
	assert_int_equal(count_part(merged, COUNT_EVENTS, "locked").high, 220);
	assert_int_equal(count_part(merged, COUNT_FUNCTIONS, "_find_next_bit").low, 100);
	assert_int_equal(count_part(merged, COUNT_FUNCTIONS, "rest").low, 24668);
}

UNIT("allowance")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_count_that_swaps_sheaves_covers_one_that_does_not),
		cmocka_unit_test(a_count_that_allocates_blocks_covers_any_state_of_the_disk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
