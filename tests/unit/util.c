#include "unit.h"
#include "util/calls.h"
#include "util/cpus.h"
#include "util/file.h"
#include "util/json.h"
#include "util/rng.h"
#include "util/words.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void commands_split_like_shell_words(void **state)
{
	static const char *const cases[][2] = {
		{ "  unshare\t-n ", "unshare|-n" },
		{ "a 'b c' \"d 'e'\" f\\ g", "a|b c|d 'e'|f g" },
		{ "a '' b\"\"c", "a||bc" },
		{ "'\\n' \"\\n\\\"\\$\" $(x) `y` *;", "\\n|\\n\"$|$(x)|`y`|*;" },
	};
	struct words words = { 0 };
	struct error err;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(words_split_shell(&words, cases[i][0], &err), 0);

		char *joined = words_join(&words, "|");

		assert_string_equal(joined, cases[i][1]);
		free(joined);
		words_free(&words);
	}
	assert_int_equal(words_split_shell(&words, "a \"b\\\"", &err), -1);
	words_free(&words);
}

static void cpu_lists_survive_a_round_trip(void **state)
{
	static const char *const bad[] = { "", "1,", "-1", "2-1", "1-", "a", "1 2", "8192" };
	struct cpus cpus;
	struct error err;

	(void)state;
	assert_int_equal(cpus_parse(&cpus, "8191,3,0-1,2,63-64,500", &err), 0);
	assert_int_equal(cpus_count(&cpus), 8);

	char *text = cpus_format(&cpus);

	assert_string_equal(text, "0-3,63-64,500,8191");
	free(text);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(cpus_parse(&cpus, bad[i], &err), -1);
}

static void calls_are_counted(void **state)
{
	struct calls calls;

	(void)state;
	calls_parse(&calls, "read write*3 read futex? futex ...");
	assert_int_equal(calls.count, 3);
	assert_int_equal(calls_find(&calls, "read")->count, 2);
	assert_int_equal(calls_find(&calls, "write")->count, 3);
	assert_int_equal(calls_find(&calls, "futex")->count, 0);
	assert_true(calls.open_ended);
	calls_free(&calls);
}

static void every_order_is_equally_likely(void **state)
{
	unsigned int seen[3][3] = { { 0 } };
	struct rng rng = { 1 };
	size_t order[3];

	(void)state;
	for (int i = 0; i < 60000; i++) {
		rng_order(&rng, order, 3);
		assert_int_equal(1 << order[0] | 1 << order[1] | 1 << order[2], 7);
		seen[order[0]][order[1]]++;
	}
	for (int i = 0; i < 3; i++)
		for (int j = 1; j < 3; j++)
			assert_in_range(seen[i][(i + j) % 3], 9600, 10400);
}

static void replacing_keeps_links_modes_and_old_readers(void **state)
{
	char dir[] = "/tmp/syscost-file.XXXXXX";
	struct error err;
	struct stat st;

	(void)state;
	assert_non_null(mkdtemp(dir));
	assert_int_equal(chdir(dir), 0);
	assert_int_equal(replace_file("file", "old", 3, &err), 0);
	assert_int_equal(chmod("file", 0640) | symlink("file", "soft") | link("file", "hard"), 0);
	assert_int_equal(check_writable("soft", &err) | check_writable("unused", &err), 0);
	assert_int_equal(replace_file("soft", "new", 3, &err), 0);

	char *now = read_attribute("file"), *before = read_attribute("hard");

	assert_string_equal(now, "new");
	assert_string_equal(before, "old");
	assert_int_equal(stat("file", &st), 0);
	assert_int_equal(st.st_mode & 0777, 0640);
	assert_null(read_file("file", 2, NULL));
	assert_int_equal(errno, EFBIG);
	assert_int_equal(check_writable(".", &err), -1);
	/* No draft is left, so the directory is empty without these three. */
	assert_int_equal(unlink("file") | unlink("soft") | unlink("hard") | rmdir(dir), 0);
	free(now);
	free(before);
}

#define DRAWS 20000

static void *draw_seeds(void *seeds)
{
	for (size_t i = 0; i < DRAWS; i++) {
		char key[32];

		snprintf(key, sizeof(key), "%llx", (unsigned long long)rng_fresh());
		json_object_set_new(seeds, key, json_null());
	}
	return NULL;
}

static void threads_get_seeds_of_their_own(void **state)
{
	json_t *ours = json_object(), *theirs = json_object();
	pthread_t thread;

	(void)state;
	assert_int_equal(pthread_create(&thread, NULL, draw_seeds, theirs), 0);
	draw_seeds(ours);
	pthread_join(thread, NULL);

	const size_t apart = json_object_size(ours) + json_object_size(theirs);

	json_object_update(ours, theirs);
	assert_int_equal(json_object_size(ours), apart);
	json_decref(ours);
	json_decref(theirs);
}

UNIT("util")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_get_seeds_of_their_own),
		cmocka_unit_test(commands_split_like_shell_words),
		cmocka_unit_test(cpu_lists_survive_a_round_trip),
		cmocka_unit_test(calls_are_counted),
		cmocka_unit_test(every_order_is_equally_likely),
		cmocka_unit_test(replacing_keeps_links_modes_and_old_readers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
