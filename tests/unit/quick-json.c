/* The short cut must never accept what Jansson refuses, or read anything differently. */
#include "unit.h"

#include "util/mem.h"
#include "util/quick_json.h"
#include "util/rng.h"

#include <stdbool.h>
#include <stdlib.h>

static const char sample[] =
	"{\"a\": [0, 10, 0.5, 456.89010989, -3, 1e3, 2.5E-7, 12345678901234567, "
	"0.30000000000000004],"
	"\r\n\t\"b\": {\"c\": null, \"d\": true, \"a\": false, \"\": [[], {}]},"
	" \"c\": \"plain\", \"d\": \"\\\" \\\\ \\u00e9 \xc3\xa9\"} ";

static bool accepts(const char *text, size_t length)
{
	json_t *quick = quick_json_load(text, length);
	json_t *slow = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
	const bool accepted = quick;

	if (quick && !json_equal(quick, slow))
		fail_msg("misread: %s", text);
	json_decref(quick);
	json_decref(slow);
	return accepted;
}

static void agrees_after_any_one_change(void **state)
{
	static const char deep[] = "{\"a\": [[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]}";

	(void)state;
	assert_true(accepts(sample, sizeof(sample) - 1));
	assert_false(accepts(deep, sizeof(deep) - 1));
	for (size_t at = 0; at + 1 < sizeof(sample); at++) {
		char *text = xstrdup(sample), *cut = xstrndup(sample, at);

		assert_int_equal(accepts(cut, at), at + 2 == sizeof(sample));
		for (int byte = 0; byte < 256; byte++) {
			text[at] = (char)byte;
			accepts(text, sizeof(sample) - 1);
		}
		free(text);
		free(cut);
	}
}

static void rounds_as_jansson_does(void **state)
{
	struct rng rng = { 1 };

	(void)state;
	for (int i = 0; i < 20000; i++) {
		const double size = pow(10, (double)rng_below(&rng, 12));
		char *text = xasprintf("{\"a\": %.*f}", i % 16, rng_uniform(&rng) * size);

		assert_true(accepts(text, strlen(text)));
		free(text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(agrees_after_any_one_change),
		cmocka_unit_test(rounds_as_jansson_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
