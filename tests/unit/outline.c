#include "result/store.h"
#include "unit.h"

#include <stdlib.h>

/* Puts the rounds of the first row back. */
static json_t *load_in_pieces(const char *text, const char *path, struct outline *outline)
{
	*outline = (struct outline){ .text = text, .length = strlen(text) };

	json_t *root = outline_load(outline);
	json_t *result = path ? json_array_get(json_at(root, path), 0) : root;
	json_t *rounds = json_at(json_array_get(json_at(result, "results"), 0), "rounds");
	size_t place = (size_t)json_integer_value(json_array_get(rounds, 1));

	json_array_remove(rounds, 1);
	for (json_t *round; place && (round = outline_next_round(outline, &place));)
		json_array_append_new(rounds, round);
	return root;
}

#define ROWS \
	"\"results\": [{\"rounds\" : [{\"a\":[1,2]} , {\"b\":\"],\\\"\"},\n[3,4] ], \"c\":[5,6]}]"
#define OTHER "\"host\": {\"x\": {\"rounds\": [{}, {}]}, \"results\": [{\"rounds\": [{}, {}]}]}"

/* Deleting each character in turn gives valid texts and invalid ones, and Jansson is the judge. */
static void check_with_each_deletion(const char *whole, const char *path)
{
	for (size_t gap = 0; gap <= strlen(whole); gap++) {
		char *text = xasprintf("%.*s%s", (int)gap, whole, whole + gap + !!whole[gap]);
		json_t *want = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
		struct outline outline;
		json_t *got = load_in_pieces(text, path, &outline);

		if (want ? outline.broken || !json_equal(want, got) : !outline.broken)
			fail_msg("the pieces differ from the whole: %s", text);
		json_decref(want);
		json_decref(got);
		free(text);
	}
}

static void the_pieces_say_what_the_whole_says(void **state)
{
	(void)state;
	check_with_each_deletion("{" OTHER "," ROWS "}", NULL);
	check_with_each_deletion("{\"sides\": [{" ROWS "," OTHER "}]}", "sides");
}

UNIT("outline")
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(the_pieces_say_what_the_whole_says) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
