/* Tables, escaping and units. */
#include "unit.h"

#include "analysis/units.h"
#include "report/format.h"
#include "util/rng.h"

#include <stdlib.h>

static void assert_made(char *got, const char *want)
{
	assert_string_equal(got, want);
	free(got);
}

static char *printed(const struct table *table, enum format format)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	formats[format].render(
		out, &(struct blocks){ &(struct block){ BLOCK_TABLE, .table = *table }, 1 });
	fclose(out);
	return text;
}

static void one_description_three_formats(void **state)
{
	struct table table = { 0 };

	(void)state;
	table_column(&table, "name", "name", 0);
	table_column(&table, "time", "ns", COLUMN_RIGHT);
	table_column(&table, "range", NULL, COLUMN_RIGHT | COLUMN_BELOW);
	table_column(&table, "unused", "unused", COLUMN_OPTIONAL);
	table_column(&table, NULL, "note", 0);
	table_row(&table);
	table_text(&table, "a|b");
	table_number(&table, -1234.5, "-1.2 us");
	table_text(&table, "1..2");
	table_text(&table, NULL);
	table_text(&table, "=1,\"2\"");
	table_detail(&table, "why");
	table_row(&table);
	table_text(&table, "c");
	table_number(&table, NAN, "skipped");

	assert_made(printed(&table, FORMAT_TABLE), "name     time\n"
						   "        range\n"
						   "a|b   -1.2 us\n"
						   "         1..2\n"
						   "    why\n"
						   "c     skipped\n");
	assert_made(printed(&table, FORMAT_MARKDOWN), "| name | time | range | notes |\n"
						      "|---|---:|---:|---|\n"
						      "| a\\|b | -1.2 us | 1..2 | why |\n"
						      "| c | skipped |  |  |\n\n");
	assert_made(printed(&table, FORMAT_CSV), "name,ns,unused,note\n"
						 "a|b,-1234.5,,\"'=1,\"\"2\"\"\"\n"
						 "c,,,\n");
	table_free(&table);
}

static void a_split_keeps_tied_columns_together(void **state)
{
	const char *const titles[] = { "name", "wide", "price", "margin" };
	const int widths[] = { 4, 38, 20, 10 };
	struct table table = { 0 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		table_column(&table, titles[i], NULL, i == 3 ? COLUMN_TIED : 0);
	table_row(&table);
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		table_cell(&table, "%0*zu", widths[i], i);
	assert_made(printed(&table, FORMAT_TABLE), "name  wide\n"
						   "0000  00000000000000000000000000000000000001\n"
						   "\n"
						   "name  price                 margin\n"
						   "0000  00000000000000000002  0000000003\n");
	table_free(&table);
}

static void two_columns_of_prose_stay_side_by_side(void **state)
{
	struct table table = { 0 };

	(void)state;
	table_column(&table, "name", NULL, 0);
	table_column(&table, "host 1", NULL, COLUMN_PROSE);
	table_column(&table, "host 2", NULL, COLUMN_PROSE);
	table_row(&table);
	table_text(&table, "command line's hash");
	for (int i = 0; i < 2; i++)
		table_text(&table, "Intel(R) Xeon(R) Processor @ 2.60GHz");
	assert_made(printed(&table, FORMAT_TABLE),
		    "name                 host 1                     host 2\n"
		    "command line's hash  Intel(R) Xeon(R)           Intel(R) Xeon(R)\n"
		    "                     Processor @ 2.60GHz        Processor @ 2.60GHz\n");
	table_free(&table);
}

static void random_text(struct rng *rng, char *text, size_t longest, char letter)
{
	const size_t length = rng_below(rng, longest + 1);

	for (size_t i = 0; i < length; i++)
		text[i] = (char)(rng_below(rng, 8) ? letter : " \n\033\377"[rng_below(rng, 4)]);
	text[length] = '\0';
}

static size_t count_of(const char *text, char letter)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == letter;
	return count;
}

static void assert_fits(const char *text)
{
	for (size_t column = 0; *text; text++) {
		column = *text == '\n' ? 0 : column + 1;
		assert_true(column <= TEXT_WIDTH);
		assert_true(*text == '\n' || (*text >= ' ' && *text <= '~'));
		assert_false(text[0] == ' ' && text[1] == '\n');
	}
}

/* Each column is written in a letter of its own, so that a loss shows in the count. */
static void any_table_fits_and_loses_nothing(void **state)
{
	struct rng rng = { 1 };
	char text[200];

	(void)state;
	for (int trial = 0; trial < 1000; trial++) {
		const size_t nr_columns = 1 + rng_below(&rng, 12);
		const size_t longest = trial % 2 ? 14 : sizeof(text) - 1;
		size_t letters[12] = { 0 };
		struct table table = { 0 };

		for (size_t i = 0; i < nr_columns; i++) {
			random_text(&rng, text, longest, 't');
			table_column(&table, text, NULL, (unsigned int)rng_below(&rng, 32));
		}
		for (size_t i = 0; i < 3 * nr_columns; i++) {
			const char letter = (char)('A' + i % nr_columns);

			if (letter == 'A')
				table_row(&table);
			random_text(&rng, text, longest, letter);
			table_text(&table, text);
			letters[i % nr_columns] += count_of(text, letter);
		}
		table_detail(&table, "%s", "a detail");

		char *shown = printed(&table, FORMAT_TABLE);

		assert_fits(shown);
		for (size_t i = 0; i < nr_columns; i++)
			assert_true(count_of(shown, (char)('A' + i)) >= letters[i]);
		free(shown);
		table_free(&table);
	}
}

static void text_stays_text(void **state)
{
	(void)state;
	assert_made(text_ascii("caf\xc3\xa9\033[2J\xff\xf0\x9f\x90\xa7"),
		    "caf\\u00e9\\x1b[2J\\xff\\U0001f427");
	assert_made(text_markdown("<script>`a` $(b) _c_ d_e @f *g* [h](i) caf\xc3\xa9"),
		    "&lt;script&gt;\\`a\\` \\$(b) \\_c\\_ d_e \\@f \\*g\\* \\[h\\](i) caf\xc3\xa9");
	assert_made(text_markdown("- a\n# b"), "\\- a \\# b");
	assert_made(text_markdown("1. a\xc2\x9b"), "1\\. a\\\\u009b");
	assert_made(text_csv("@SUM(A1)"), "'@SUM(A1)");
	assert_made(text_csv("\t=1"), "' =1");
	assert_made(text_csv("a;=1\r\n"), "\"a;=1\\x0d \"");
}

static void times(void **state)
{
	(void)state;
	assert_string_equal(time_text(95.123).text, "95.12 ns");
	assert_string_equal(time_text(999.94).text, "999.9 ns");
	assert_string_equal(time_text(999.96).text, "1.000 us");
	assert_string_equal(time_text(9999.6).text, "10.00 us");
	assert_string_equal(time_text(125e9).text, "125.0 s");
	assert_string_equal(time_text(NAN).text, "");
	assert_string_equal(time_brief_text(999.7).text, "1.00 us");
	assert_string_equal(time_change_text(-1630).text, "-1.63 us");
	assert_string_equal(time_change_text(0).text, "0.000 ns");
}

static void intervals_round_outwards(void **state)
{
	(void)state;
	assert_string_equal(time_figures((struct estimate){ 951, 946.09, 959.01 }).interval.text,
			    "946.0..959.1");
	assert_string_equal(time_figures((struct estimate){ 95.1, 94.6, 95.9 }).interval.text,
			    "94.60..95.90");
	assert_string_equal(time_figures((struct estimate){ 1000.1, 1000, 1000.2 }).interval.text,
			    "1.00000..1.00020");
	assert_string_equal(change_figures((struct estimate){ 1.05, 1.0419, 1.0621 }).interval.text,
			    "+4.1..+6.3%");
	assert_string_equal(change_figures((struct estimate){ 1.02, 1.0003, 1.04 }).interval.text,
			    "+0.03..+4.00%");
	assert_string_equal(change_figures((struct estimate){ 1.02, NAN, NAN }).interval.text, "");
}

static void other_numbers(void **state)
{
	(void)state;
	assert_string_equal(change_text(0.9999).text, "0.0%");
	assert_string_equal(change_text(20).text, "+1900%");
	assert_string_equal(percent_text(0.747).text, "74.7%");
	assert_string_equal(number_text(10515247.2).text, "10,515,247");
	assert_string_equal(number_text(-0.0021).text, "-0.002100");
	assert_string_equal(rate_text(10515247).text, "10.52M");
	assert_string_equal(rate_text(999990).text, "1.000M");
	assert_string_equal(per_op_text(1e-5).text, "<0.001");
	assert_string_equal(per_op_text(0).text, "0");
}

UNIT("table")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_description_three_formats),
		cmocka_unit_test(a_split_keeps_tied_columns_together),
		cmocka_unit_test(two_columns_of_prose_stay_side_by_side),
		cmocka_unit_test(any_table_fits_and_loses_nothing),
		cmocka_unit_test(text_stays_text),
		cmocka_unit_test(times),
		cmocka_unit_test(intervals_round_outwards),
		cmocka_unit_test(other_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
