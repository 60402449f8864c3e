#include "report/export/export.h"

#include "report/head.h"
#include "result/unixbench.h"
#include "util/clock.h"

#include <math.h>
#include <stdlib.h>

#define RULE "------------------------------------------------------------------------"

static void print_field(FILE *out, const char *before, const char *text, const char *after)
{
	if (!text)
		return;

	AUTO_FREE char *plain = text_ascii(text);

	fprintf(out, "%s%s%s\n", before, plain, after);
}

static void print_caveats(FILE *out, bool emulated, bool partial)
{
	if (emulated)
		fputs("   Emulated CPU: these figures say nothing about real hardware.\n", out);
	if (partial)
		fputs("   Interrupted: not every round was measured.\n", out);
}

static void print_own_header(FILE *out, const struct result *result)
{
	const char *version = json_text_at(result->tool, "version");
	AUTO_FREE char *setting = head_caption(result, CAPTION_SETTING);

	print_field(out, "   UnixBench's system tests (Measured by syscost ",
		    version ? version : "?", ")\n");
	print_field(out, "   OS: GNU/Linux -- ", json_text_at(result->host, "kernel.release"),
		    " --");
	print_field(out, "   CPU name: ", json_text_at(result->host, "cpu.name"), "");
	print_field(out, "   KPTI: ", json_text_at(result->host, "mitigations.kpti"), "");
	print_field(out, "   Retpoline: ", json_text_at(result->host, "mitigations.retpoline"), "");
	print_field(out, "   Run with: ", *setting ? setting : NULL, "");
	print_caveats(out, result->emulated, result->partial);
	fputc('\n', out);
}

static void print_imported_header(FILE *out, const json_t *notes)
{
	const char *version = json_text_at(notes, "version");
	const bool theirs = version && *version >= '0' && *version <= '9';

	print_field(out,
		    theirs ? "   BYTE UNIX Benchmarks (Version "
			   : "   UnixBench's system tests (Measured by ",
		    version, ")\n");
	print_field(out, "   OS: unknown -- ", json_text_at(notes, "kernel"), " --");
	print_field(out, "   CPU name: ", json_text_at(notes, "cpu"), "");
	print_caveats(out, json_true_at(notes, "emulated"), json_true_at(notes, "partial"));
}

static double round_seconds(const struct row *row)
{
	double total_ns = 0;

	for (size_t i = 0; i < row->nr_rounds; i++)
		for (size_t j = 0; j < row->rounds[i].nr_batches; j++)
			total_ns += row->rounds[i].batches[j].elapsed_ns;
	return total_ns / (double)NS_PER_S / (double)row->nr_rounds;
}

static double noted(const json_t *notes, const char *key, const struct ub_test *test)
{
	return json_number_at(json_at(notes, key), test->name);
}

static void print_results(FILE *out, const struct ub_pass *pass, const json_t *notes)
{
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		const struct ub_test *test = &ub_tests[i];
		const struct row *row = pass->rows[i];

		if (isnan(pass->figures[i]))
			continue;

		const double seconds =
			row->nr_rounds ? round_seconds(row) : noted(notes, "seconds", test);
		const double samples =
			row->nr_rounds ? (double)row->nr_rounds : noted(notes, "samples", test);

		fprintf(out, "%-40s %12.1f ", test->label, pass->figures[i]);
		if (seconds >= 0 && samples >= 0)
			fprintf(out, "%-5s (%.1f s, %.0f samples)\n", test->unit, seconds, samples);
		else
			fprintf(out, "%s\n", test->unit);
	}
	fputc('\n', out);
}

static void print_index(FILE *out, const struct ub_pass *pass)
{
	const bool whole = pass->nr_scored == UB_NR_OVERALL;

	fprintf(out, "%-40s %12s %12s %8s\n",
		whole ? "System Benchmarks Index Values" : "System Benchmarks Partial Index",
		"BASELINE", "RESULT", "INDEX");
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		const struct ub_test *test = &ub_tests[i];
		const double figure = pass->figures[i];

		if (isnan(figure))
			continue;
		if (test->baseline > 0)
			fprintf(out, "%-40s %12.1f %12.1f %8.1f\n", test->label, test->baseline,
				figure, ub_test_index(test, figure));
		else
			fprintf(out, "%-40s %12s %12.1f %8s\n", test->label, "---", figure, "---");
	}
	fprintf(out, "%75s\n%-66s %8.1f\n\n", "========",
		whole ? "System Benchmarks Index Score"
		      : "System Benchmarks Index Score (Partial Only)",
		pass->score);
}

static void print_pass(FILE *out, const struct result *result, const struct ub_pass *pass)
{
	const json_t *notes = ub_run_notes(result, pass->run);
	const char *date = notes ? json_text_at(notes, "date") : result->started;

	fputs(RULE "\n", out);
	print_field(out, "Benchmark Run: ", date ? date : "", "");
	if (pass->copies) {
		const double cpus = json_number_at(result->host, "cpu.online");

		if (cpus > 0)
			fprintf(out, "%.0f CPU%s in system; ", cpus, cpus == 1 ? "" : "s");
		else
			fputs("unknown CPUs in system; ", out);
		fprintf(out, "running %u parallel cop%s of tests\n", pass->copies,
			pass->copies == 1 ? "y" : "ies");
	}
	fputc('\n', out);
	print_results(out, pass, notes);
	if (pass->nr_scored)
		print_index(out, pass);
}

static void print_absence(FILE *out, const struct row *row)
{
	AUTO_FREE char *text =
		xasprintf("%s (%u x) %s: %s", row->name, row->tasks.count,
			  row_status_name(row->status), row->reason ?: "no reason given");

	text_print_hanging(out, "", text);
}

/* After the tables, where no reader of reports will take them for rows. */
static void print_omissions(FILE *out, const struct result *result)
{
	size_t foreign = 0;

	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		if (!ub_test_named(row->name) || row->tasks.threaded)
			foreign++;
		else if (row->status != ROW_MEASURED)
			print_absence(out, row);
	}

	AUTO_FREE char *note = xasprintf("Rows of other suites left out: %zu.", foreign);

	if (foreign)
		text_print_hanging(out, "", note);
}

static int by_run_then_copies(const void *one, const void *other)
{
	const struct ub_pass *a = one, *b = other;

	return a->run != b->run ? (a->run > b->run) - (a->run < b->run)
				: (a->copies > b->copies) - (a->copies < b->copies);
}

/* Whether the two are passes of one report, and so share a header. */
static bool continues(const struct result *result, const struct ub_pass *last,
		      const struct ub_pass *pass)
{
	static const char *const keys[] = { "version", "kernel", "cpu" };
	const json_t *before = ub_run_notes(result, last->run),
		     *now = ub_run_notes(result, pass->run);

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!json_equal(json_object_get(before, keys[i]), json_object_get(now, keys[i])))
			return false;
	if (json_true_at(before, "emulated") != json_true_at(now, "emulated") ||
	    json_true_at(before, "partial") != json_true_at(now, "partial"))
		return false;
	return pass->copies > last->copies;
}

static void print_result(FILE *out, const struct result *result)
{
	size_t count = 0;
	AUTO_FREE struct ub_pass *passes = ub_passes(result, &count);

	if (count)
		qsort(passes, count, sizeof(*passes), by_run_then_copies);
	if (!result->imported)
		print_own_header(out, result);
	for (size_t i = 0; i < count; i++) {
		const json_t *notes = ub_run_notes(result, passes[i].run);

		print_field(out, "", json_text_at(notes, "caption"), ":");
		if (!i || !continues(result, &passes[i - 1], &passes[i]))
			print_imported_header(out, notes);
		print_pass(out, result, &passes[i]);
	}
	print_omissions(out, result);
}

bool unixbench_applies(const struct document *doc)
{
	for (size_t i = 0; i < doc->results[0].nr_rows; i++)
		if (ub_test_named(doc->results[0].rows[i].name))
			return true;
	return false;
}

void export_unixbench(FILE *out, const struct view *view)
{
	const struct document *doc = view->sides->doc;
	for (size_t i = 0; i < doc->nr_results; i++) {
		const struct result *result = &doc->results[i];
		AUTO_FREE char *label =
			doc->paired ? result_side_label(result, i) : xstrdup(result->label);

		print_field(out, "", label, ":");
		print_result(out, result);
	}
}
