/* Damages results at random. Each must be refused with a reason, or print in every format. */
#include "unit.h"

#include "import/import.h"
#include "report/blocks/text.h"
#include "report/report.h"
#include "util/rng.h"

#include <stdlib.h>

static const char *const values[] = {
	"null",
	"true",
	"0",
	"-1",
	"1e-300",
	"1e300",
	"1e14",
	"0.5",
	"65536",
	"[]",
	"{}",
	"[[]]",
	"[1, 2, 3]",
	"\"\"",
	"1",
	"2",
	"\" \"",
	"\"/\"",
	"\"skipped\"",
	"\"control/x-1\"",
	"\"%s%n\\u001b\\u00e9\"",
};

static json_t *sample(bool paired)
{
	const char *source = getenv("SYSCOST_SOURCE");
	char *path = xasprintf("%s/tests/data/result.json", source ? source : ".");
	json_t *root = json_load_file(path, 0, NULL);

	free(path);
	assert_non_null(root);
	if (!paired)
		return root;
	return json_pack("{s:s, s:i, s:f, s:[o, o]}", "format", RESULT_FORMAT, "version", 1,
			 "threshold", 0.02, "sides", json_deep_copy(root), root);
}

static char *report(const struct document *doc, enum format format)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);
	AUTO_SIDES sides;
	AUTO_VIEW view;

	sides_of_document(&sides, doc);
	view_init(&view, &sides, NAN);
	report_view(out, &view, &(struct pick){ 0 }, format, &(struct error){ 0 });
	fclose(out);
	return text;
}

static void check_reports(const struct document *doc)
{
	for (enum format format = FORMAT_TABLE; format <= FORMAT_GBENCH; format++) {
		char *text = report(doc, format == FORMAT_COMMIT && !doc->paired ? FORMAT_TABLE
										 : format);

		assert_null(strchr(text, '\033'));
		for (const char *line = text; format == FORMAT_TABLE && *line;) {
			assert_true(strcspn(line, "\n") <= TEXT_WIDTH);
			line += strcspn(line, "\n") + 1;
		}
		free(text);
	}
}

/* What was accepted can be saved and read again, and then says the same. */
static void check_round_trip(const struct document *doc)
{
	char *saved = report(doc, FORMAT_JSON), *before = report(doc, FORMAT_TABLE);
	struct document again;
	struct error err;

	if (document_parse(&again, saved, strlen(saved), &err))
		fail_msg("%s", err.text);

	char *after = report(&again, FORMAT_TABLE);

	assert_string_equal(before, after);
	document_free(&again);
	free(saved);
	free(before);
	free(after);
}

static bool accepted(const char *text, size_t length)
{
	struct error err = { "" };
	struct document doc;

	if (document_parse(&doc, text, length, &err)) {
		assert_true(strlen(err.text) > 10);
		assert_int_equal(doc.nr_results, 0);
		return false;
	}
	check_reports(&doc);
	check_round_trip(&doc);
	document_free(&doc);
	return true;
}

/* Walks down from the root, and replaces or removes what it stops at. */
static void damage(struct rng *rng, json_t *at)
{
	while (json_array_size(at) + json_object_size(at)) {
		const size_t index = rng_below(rng, json_array_size(at) + json_object_size(at));
		void *member = json_object_iter(at);

		for (size_t i = 0; member && i < index; i++)
			member = json_object_iter_next(at, member);

		json_t *child = member ? json_object_iter_value(member) : json_array_get(at, index);
		json_t *rows =
			json_at(at, "results") ? json_at(at, "results") : json_at(at, "sides");

		if (rows && rng_below(rng, 4))
			child = rows;
		if (json_array_size(child) + json_object_size(child) && rng_below(rng, 8)) {
			at = child;
			continue;
		}

		const size_t choice = rng_below(rng, ARRAY_SIZE(values) + 2);
		json_t *value = choice < ARRAY_SIZE(values)
					? json_loads(values[choice], JSON_DECODE_ANY, NULL)
					: NULL;

		if (member && value)
			json_object_iter_set_new(at, member, value);
		else if (member)
			json_object_del(at, json_object_iter_key(member));
		else if (value)
			json_array_set_new(at, index, value);
		else
			json_array_remove(at, index);
		return;
	}
}

static void damaged_values(void **state)
{
	json_t *samples[] = { sample(false), sample(true) };
	struct rng rng = { 1 };
	const int trials = 800;
	int nr_accepted = 0;

	(void)state;
	for (int trial = 0; trial < trials; trial++) {
		json_t *root = json_deep_copy(samples[trial % 2]);

		for (size_t i = rng_below(&rng, 3); i < 3; i++)
			damage(&rng, root);

		char *text = json_dumps(root, 0);

		nr_accepted += accepted(text, strlen(text));
		free(text);
		json_decref(root);
	}
	assert_in_range(nr_accepted, trials / 10, trials * 9 / 10);
	json_decref(samples[0]);
	json_decref(samples[1]);
}

static void damaged_bytes(void **state)
{
	json_t *root = sample(false);
	char *text = json_dumps(root, JSON_COMPACT);
	const size_t length = strlen(text);
	struct rng rng = { 2 };
	int nr_accepted = 0;

	(void)state;
	for (int trial = 0; trial < 1000; trial++) {
		const size_t at = rng_below(&rng, length);
		const char kept = text[at];

		text[at] = (char)(trial % 2 ? rng_next(&rng)
					    : (uint64_t) "019e-.\"\\[{"[trial % 20 / 2]);
		nr_accepted += accepted(text, length);
		text[at] = kept;
	}
	assert_in_range(nr_accepted, 100, 900);
	free(text);
	json_decref(root);
}

static void every_truncation_is_named(void **state)
{
	json_t *root = sample(false);
	struct document doc;
	struct error err;

	(void)state;
	json_set_text(root, "label", "caf\xc3\xa9 \xe2\x82\xac \"\033");

	char *text = json_dumps(root, 0);

	for (size_t length = 1; text[length]; length++) {
		assert_int_equal(document_parse(&doc, text, length, &err), -1);
		assert_contains(err.text, "truncated");
	}
	assert_true(accepted(text, strlen(text)));
	free(text);
	json_decref(root);
}

UNIT("result-fuzz")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(damaged_values),
		cmocka_unit_test(damaged_bytes),
		cmocka_unit_test(every_truncation_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
