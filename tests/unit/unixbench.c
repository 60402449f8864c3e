#include "unit.h"

#include "import/unixbench/unixbench.h"
#include "result/store.h"
#include "result/unixbench.h"
#include "util/file.h"
#include "util/rng.h"
#include "worker/registry.h"

#include <stdlib.h>

#define HEAD "System Benchmarks Partial Index BASELINE RESULT INDEX\n"
#define PIPE "Pipe Throughput 12440.0 1244000.0 1000.0\n"
#define CALL "System Call Overhead 15000.0 6000000.0 4000.0\n"
#define SCORE(value) "System Benchmarks Index Score (Partial Only) " #value "\n"
#define TABLE HEAD PIPE SCORE(1000.0)
#define LISTED(value) "Pipe Throughput " #value " lps (10.0 s, 7 samples)\n"
#define HEADING(copies) "4 CPUs in system; running " #copies " parallel copies of tests\n"

/* "run/copies name=figure; ..." and then the warnings, or the error. */
static char *describe(const char *text)
{
	struct document doc = { 0 };
	struct error err;
	char *said;
	size_t length;

	if (ub_import(&doc, text, strlen(text), &err)) {
		assert_int_equal(doc.nr_results, 0);
		return xasprintf("error: %s", err.text);
	}

	const struct result *result = &doc.results[0];
	FILE *out = xmemstream(&said, &length);

	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++)
		fprintf(out, "%u/%u %s=%.1f; ", row->run, row->tasks.count,
			strchr(row->name, '/') + 1, row->ops_per_s * row->work);
	for (size_t i = 0; i < result->notices.count; i++)
		if (!strstr(result->notices.at[i].text, "how many copies"))
			fprintf(out, "[%s]", result->notices.at[i].text);
	fclose(out);
	document_free(&doc);
	return said;
}

static void reads_as(const char *text, const char *want)
{
	char *said = describe(text);

	assert_string_equal(said, want);
	free(said);
}

static void says(const char *text, const char *part)
{
	char *said = describe(text);

	assert_contains(said, part);
	free(said);
}

static char *sample(const char *name)
{
	const char *source = getenv("SYSCOST_SOURCE");
	char *path = xasprintf("%s/tests/data/unixbench/%s", source ? source : ".", name);
	char *text = read_file(path, UB_MAX_BYTES, NULL);

	assert_non_null(text);
	free(path);
	return text;
}

static void benchmarks_agree_with_the_importer(void **state)
{
	(void)state;
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		const struct bench *bench = registry_find(ub_tests[i].name);

		assert_int_equal(!bench, ub_tests[i].kind == UB_COMPUTE);
		if (!bench)
			continue;
		assert_string_equal(bench->unit, ub_tests[i].unit);
		assert_close(bench->work, ub_tests[i].work, 0);
		assert_true(bench->flags & BENCH_UNPINNED);
	}
}

static void computes_times_and_indexes(void **state)
{
	char *text = sample("two-passes.txt");
	struct document doc = { 0 };
	struct error err;
	size_t count;

	(void)state;
	assert_int_equal(ub_import(&doc, text, strlen(text), &err), 0);

	const struct result *result = &doc.results[0];
	struct ub_pass *passes = ub_passes(result, &count);

	assert_int_equal(count, 2);
	assert_int_equal(result->notices.count, 0);
	assert_close(passes[0].system, 1000, 1e-6);
	assert_close(passes[0].score, 1000 * pow(4, 1.0 / 12), 1e-6);
	assert_close(passes[1].system, 3000, 1e-6);
	assert_close(result_find_row(result, "unixbench/syscall", as_copies(4))->ns_per_op,
		     4e9 / 2250000, 1e-6);
	assert_close(result_find_row(result, "unixbench/shell8", as_copies(1))->ops_per_s, 20,
		     1e-9);
	assert_close(result_find_row(result, "unixbench/fsbuffer", as_copies(1))->ops_per_s,
		     4 * 165500, 1e-9);
	assert_string_equal(json_text_at(result->host, "kernel.release"), "4.14.11-test");
	assert_string_equal(json_text_at(result->host, "cpu.name"), "Made-up CPU (R) @ 2.00GHz");
	free(passes);
	free(text);
	document_free(&doc);
}

static void keeps_runs_apart(void **state)
{
	(void)state;
	reads_as(LISTED(1244000.0) TABLE, "1/0 pipe=1244000.0; ");
	reads_as(TABLE TABLE, "1/0 pipe=1244000.0; 2/0 pipe=1244000.0; ");
	reads_as(LISTED(5.0) LISTED(6.0), "1/0 pipe=5.0; 2/0 pipe=6.0; ");
	reads_as(LISTED(5.0) TABLE, "1/0 pipe=5.0; 2/0 pipe=1244000.0; ");
	reads_as(TABLE LISTED(5.0), "1/0 pipe=1244000.0; 2/0 pipe=5.0; ");
	reads_as(PIPE SCORE(1000.0) CALL SCORE(4000.0),
		 "1/0 pipe=1244000.0; 2/0 syscall=6000000.0; ");
	says(HEAD PIPE PIPE CALL CALL, "error: line 5: System Call Overhead is also on line 4");
}

static void takes_copies_only_where_they_are_said(void **state)
{
	(void)state;
	reads_as(HEADING(4) LISTED(5.0) LISTED(6.0), "1/4 pipe=5.0; 2/0 pipe=6.0; ");
	reads_as("./Run -i 1 -c 4\n" LISTED(5.0) LISTED(6.0) "./Run pipe\n" LISTED(7.0),
		 "1/4 pipe=5.0; 2/4 pipe=6.0; 3/0 pipe=7.0; ");
	reads_as("./Run -c 4\n" HEADING(2) LISTED(5.0) LISTED(6.0), "1/2 pipe=5.0; 2/0 pipe=6.0; ");
	reads_as("./Run -c 1 -c 4\n" LISTED(5.0), "1/0 pipe=5.0; ");
	reads_as("I ran ./Run -c 1 and ./Run -c 4\n" LISTED(5.0), "1/0 pipe=5.0; ");
	reads_as("./Run -c $(nproc)\n" LISTED(5.0), "1/0 pipe=5.0; ");
	reads_as("4 x Pipe Throughput 1 2 3\n" LISTED(5.0) LISTED(6.0),
		 "1/4 pipe=5.0; 2/0 pipe=6.0; ");
	reads_as("1 x Pipe Throughput 1\n4 x Pipe Throughput 1\n" LISTED(5.0), "1/0 pipe=5.0; ");
}

static void gives_a_header_only_to_its_own_runs(void **state)
{
	static const char text[] =
		"OS: GNU/Linux -- 4.14.10 -- #1\n" HEADING(4) TABLE "After:\n" HEADING(4) TABLE;
	struct document doc = { 0 };
	struct error err;

	(void)state;
	assert_int_equal(ub_import(&doc, text, strlen(text), &err), 0);
	assert_string_equal(json_text_at(ub_run_notes(doc.results, 1), "kernel"), "4.14.10");
	assert_null(json_text_at(ub_run_notes(doc.results, 2), "kernel"));
	assert_string_equal(json_text_at(ub_run_notes(doc.results, 2), "caption"), "After");
	assert_null(json_text_at(doc.results->host, "kernel.release"));
	document_free(&doc);
}

static void reads_what_editors_make(void **state)
{
	static const char *const forms[] = {
		"Pipe Throughput 12440,0 1244000,0 1000,0",
		"Pipe Throughput 12,440.0 1,244,000.0 1,000.0",
		"Pipe Throughput\t12440\t1244000\t1000",
		"| **Pipe Throughput** | 12440.0 | 1244000.0 | `1000.0` |",
		"Pipe\xa0Throughput\xa0\xa0"
		"12440.0 1244000.0 1000.0",
		"Pipe&nbsp;Throughput\u2003"
		"12440.0\u3000"
		"1244000.0 1000.0<br>",
		"[ 12.345678] \033[1mPipe Throughput\033[0m 12440.0 1244000.0 1000.0",
		">>Pipe\r>>Throughput 12440.0\r>> 1244000.0 1000.0",
		"=3D=3D=3D\r\nPipe=C2=A0Throughput 12440.0 124=\r\n4000.0 1000.0=20",
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		char *text = xasprintf(HEAD "%s\n" SCORE(1000.0), forms[i]);

		reads_as(text, "1/0 pipe=1244000.0; ");
		free(text);
	}
}

static void warns_of_damage(void **state)
{
	(void)state;
	says(HEAD PIPE SCORE(1000.2), "the printed score, 1000.2, differs from the 1000.0");
	says(HEAD PIPE SCORE(2000.0), "differs");
	says(HEAD PIPE CALL, "line 1: this index table has no score");
	says(HEAD PIPE "System Call Overhead 15000.0 60",
	     "1/0 pipe=1244000.0; [line 3: cannot read");
	says(HEAD PIPE "Execl Throughput 43.0 4 300.0 1 000.0\n",
	     "1/0 pipe=1244000.0; [line 3: cannot read");
	says(HEAD "Pipe Throughput 12440.0 1244000.0 900.0\n", "does not follow from its result");
	says(HEAD "Pipe Throughput 12440.0 1244000.0 1000.0 622000.0 500.0\n",
	     "columns after the index");
	says(LISTED(5.0) "System Call Overhead 6000000.0 lps\n" HEAD PIPE CALL,
	     "is 1244000.0 here but 5.0 on line 1");
	says(TABLE HEADING(32), "the pass with 32 copies has no results");
	says(TABLE SCORE(7.0), "a score without its rows");
	says(TABLE "Run: \"Process Creation\": Fork failed\n; aborting\n", "a run was aborted");
	says("Arithoh 5.0 lps (10.0 s, 7 samples)\n" TABLE, "left out: 'Arithoh'");
	reads_as(LISTED(0.0), "1/0 pipe=nan; ");
	reads_as(LISTED(99999999999999999.0), "1/0 pipe=nan; ");
}

static void refuses_with_the_cause(void **state)
{
	(void)state;
	says("Pipe Throughput fell by 40%.\n", "error: there is no UnixBench report");
	says("1 x Pipe Throughput 1 2\n", "error: this UnixBench run has no results");
	says("Run: \"Pipe Throughput\": no luck; aborting\n",
	     "aborted before it printed any results");
	says("BYTE UNIX Benchmarks (Version 4.1.0)\n" TABLE,
	     "error: line 1: this report is from UnixBench version 4.1.0");
	says(PIPE "FINAL SCORE 1000.0\n", "version 4 or older");
	says("Pipe Throughput 100.0 5000.0 500.0\n", "other baselines");
	says("<h2>BYTE UNIX Benchmarks (Version 6.0.0)</h2><td>5.0</td>",
	     "HTML page; give the text");
	says("Concurrency,Pipe Throughput\n1,5.0\n", "CSV file; give the text");
	says("# COUNT0: 5\n", "log; give the text");
	says(SCORE(1000.0), "the rows above it are missing");
	says("3D graphics: gears 60.0 fps (20.0 s, 2 samples)\n", "none of the system tests");
}

static char *repeated(const char *piece, size_t count)
{
	char *text = xcalloc(count * strlen(piece) + 1, 1);

	for (char *at = text; count--;)
		at = stpcpy(at, piece);
	return text;
}

static void holds_its_limits(void **state)
{
	char *most = repeated(TABLE, UB_MAX_RUNS), *more = repeated(TABLE, UB_MAX_RUNS + 1);
	char *huge = repeated("0123456789abcdef", UB_MAX_BYTES / 16 + 1);

	(void)state;
	says(most, "500/0 pipe=1244000.0; ");
	says(more, "more than 500");
	says(huge, "over 16 MiB");
	free(most);
	free(more);
	free(huge);
}

/* Breaking, quoting and padding at any space leave every figure as it was. */
static void survives_any_wrapping(void **state)
{
	static const char *const gaps[] = { "\n", "\r\n> ", "\n>> > ", "\t", "\u00a0", "\n\n" };
	char *clean = sample("two-passes.txt"), *want = describe(clean);
	struct rng rng = { 2018 };

	(void)state;
	for (int round = 0; round < 100; round++) {
		char *text;
		size_t length;
		FILE *out = xmemstream(&text, &length);

		for (const char *at = clean; *at; at++) {
			if (*at == ' ' && !rng_below(&rng, 6))
				fputs(gaps[rng_below(&rng, ARRAY_SIZE(gaps))], out);
			else
				fputc(*at, out);
		}
		fclose(out);
		reads_as(text, want);
		free(text);
	}
	free(clean);
	free(want);
}

/* Wherever the text is cut, each figure that is read is one of the whole report's. */
static void never_misreads_a_cut_report(void **state)
{
	char *clean = sample("two-passes.txt"), *whole = describe(clean);

	(void)state;
	for (size_t length = strlen(clean); length--;) {
		clean[length] = '\0';

		char *said = describe(clean);

		if (strncmp(said, "error", 5))
			assert_memory_equal(said, whole, strcspn(said, "["));
		free(said);
	}
	free(clean);
	free(whole);
}

static size_t mutate(struct rng *rng, char *text, size_t length, size_t room)
{
	static const char bytes[] = "0123456789.,-=\n\r x()>:;\033\xa0\xe2\xff";
	const size_t at = rng_below(rng, length), from = rng_below(rng, length);
	const size_t span = rng_below(rng, (length - (at > from ? at : from)) % 300 + 1);

	switch (rng_below(rng, 4)) {
	case 0:
		text[at] = bytes[rng_below(rng, sizeof(bytes))];
		return length;
	case 1:
		memmove(text + at, text + from, span);
		return length;
	case 2:
		memmove(text + at, text + at + span, length - at - span);
		return length > span ? length - span : 1;
	default:
		if (length + span > room)
			return length;
		memmove(text + at + span, text + at, length - at);
		return length + span;
	}
}

/* Whatever is accepted must convert to JSON that loads again as the same. */
static void assert_converts(const struct document *doc)
{
	json_t *first = document_json(doc, NULL);
	struct document again;
	struct error err;

	if (document_from_json(&again, first, NULL, &err))
		fail_msg("%s", err.text);

	json_t *second = document_json(&again, NULL);

	assert_true(json_equal(first, second));
	json_decref(first);
	json_decref(second);
	document_free(&again);
}

static void fuzz(void **state)
{
	char *samples[] = { sample("two-passes.txt"), sample("mail.txt") }, text[16384];
	struct rng rng = { 5754 };
	int accepted = 0, refused = 0;

	(void)state;
	for (int round = 0; round < 1500; round++) {
		size_t length = (size_t)(stpcpy(text, samples[round % 2]) - text);
		struct document doc = { 0 };
		struct error err = { "" };

		for (size_t edits = 1 + rng_below(&rng, 20); edits--;)
			length = mutate(&rng, text, length, sizeof(text));
		if (ub_import(&doc, text, length, &err)) {
			assert_true(*err.text && !doc.nr_results);
			refused++;
			continue;
		}
		assert_converts(&doc);
		document_free(&doc);
		accepted++;
	}
	assert_true(accepted > 100 && refused > 100);
	free(samples[0]);
	free(samples[1]);
}

UNIT("unixbench")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(benchmarks_agree_with_the_importer),
		cmocka_unit_test(computes_times_and_indexes),
		cmocka_unit_test(keeps_runs_apart),
		cmocka_unit_test(takes_copies_only_where_they_are_said),
		cmocka_unit_test(gives_a_header_only_to_its_own_runs),
		cmocka_unit_test(reads_what_editors_make),
		cmocka_unit_test(warns_of_damage),
		cmocka_unit_test(refuses_with_the_cause),
		cmocka_unit_test(holds_its_limits),
		cmocka_unit_test(survives_any_wrapping),
		cmocka_unit_test(never_misreads_a_cut_report),
		cmocka_unit_test(fuzz),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
