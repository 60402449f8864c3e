#include "import/unixbench/unixbench.h"

#include "import/unixbench/scan.h"
#include "result/unixbench.h"
#include "util/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_OP_NS 0.01
#define MOST_OP_NS 1e13
#define MOST_OPS_PER_S 1e14

static void add_row(struct result *result, const struct ub_run *run, unsigned int number, size_t at)
{
	const struct ub_test *test = &ub_tests[at];
	const struct ub_reading *reading = &run->readings[at];
	struct row *row = result_add_row(result, test->name, as_copies(run->copies));

	row->run = number;
	row->aside = test->kind == UB_EXTRA;
	row->unit = xstrdup(test->unit);
	row->work = test->work;
	row->ops_per_s = reading->figure / test->work;
	if (reading->figure == 0) {
		row_abandon(row, ROW_FAILED, "UnixBench reported a result of zero");
		return;
	}
	row->ns_per_op = (double)NS_PER_S * (run->copies ? run->copies : 1) / row->ops_per_s;
	if (row->ns_per_op < LEAST_OP_NS || row->ns_per_op > MOST_OP_NS ||
	    row->ops_per_s > MOST_OPS_PER_S)
		row_abandon(row, ROW_FAILED,
			    "the report gives a result that no machine can have had");
}

static void set_phrase(json_t *object, const char *key, const struct ub_phrase *phrase)
{
	AUTO_FREE char *text = phrase->line && phrase->length
				       ? xstrndup(phrase->text, (size_t)phrase->length)
				       : NULL;

	json_set_text(object, key, text);
}

static json_t *run_notes(const struct ub_run *run, unsigned int number)
{
	json_t *notes = json_object(), *seconds = json_object(), *samples = json_object();

	json_set_number(notes, "run", number);
	json_set_number(notes, "line", (double)run->line);
	set_phrase(notes, "caption", &run->caption);
	set_phrase(notes, "version", &run->header.version);
	set_phrase(notes, "kernel", &run->header.kernel);
	set_phrase(notes, "cpu", &run->header.cpu);
	set_phrase(notes, "date", &run->date);
	if (run->header.emulated)
		json_object_set_new(notes, "emulated", json_true());
	if (run->header.partial)
		json_object_set_new(notes, "partial", json_true());
	json_set_number(notes, "printed_score", run->score);
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		if (run->readings[i].line && !isnan(run->readings[i].seconds)) {
			json_set_number(seconds, ub_tests[i].name, run->readings[i].seconds);
			json_set_number(samples, ub_tests[i].name, run->readings[i].samples);
		}
	}
	json_object_set_new(notes, "seconds", seconds);
	json_object_set_new(notes, "samples", samples);
	return notes;
}

static json_t *agreed(const json_t *runs, const char *key)
{
	json_t *first = json_at(json_array_get(runs, 0), key);

	for (size_t i = 1; i < json_array_size(runs); i++)
		if (!json_equal(first, json_at(json_array_get(runs, i), key)))
			return json_null();
	return first ? json_incref(first) : json_null();
}

json_t *ub_host(const json_t *runs)
{
	return json_pack("{s{so sn sn sn} s{so} s{sn sn sn} s{ss ss s{}}}", "cpu", "name",
			 agreed(runs, "cpu"), "vendor", "family", "model", "kernel", "release",
			 agreed(runs, "kernel"), "platform", "hypervisor", "cloud", "instance_type",
			 "mitigations", "kpti", "unknown", "retpoline", "unknown",
			 "vulnerabilities");
}

/* UnixBench scores unrounded results, and prints both with one decimal. */
static double rounding_slack(const struct ub_pass *pass)
{
	double share = 0;

	for (size_t i = 0; i < UB_NR_TESTS; i++)
		if (ub_tests[i].baseline > 0 && !isnan(pass->figures[i]))
			share += 0.06 / pass->figures[i] / pass->nr_scored;
	return 0.06 + share * pass->score;
}

static void check_runs(struct result *result, const struct ub_report *report)
{
	size_t count = 0;
	AUTO_FREE struct ub_pass *passes = ub_passes(result, &count);

	for (const struct ub_pass *pass = passes; count--; pass++) {
		const struct ub_run *run = &report->runs[pass->run - 1];

		if (fabs(pass->score - run->score) > rounding_slack(pass))
			notices_add(&result->notices, "report",
				    "run %u (line %zu): the printed score, %.1f, differs from the "
				    "%.1f that its "
				    "rows give; a row is missing or a number was changed",
				    pass->run, run->line, run->score, pass->score);
		if (!pass->copies)
			notices_add(&result->notices, NOTICE_COPIES_UNKNOWN,
				    "the report does not say how many copies ran: rates are as "
				    "printed, "
				    "and times assume one copy");
	}
}

static void add_result(struct document *doc, const struct ub_report *report)
{
	struct result *result = document_add_result(doc);
	json_t *runs = json_array();

	for (unsigned int number = 1; number <= report->nr_runs; number++) {
		const struct ub_run *run = &report->runs[number - 1];

		for (size_t i = 0; i < UB_NR_TESTS; i++)
			if (run->readings[i].line)
				add_row(result, run, number, i);
		json_array_append_new(runs, run_notes(run, number));
		result->emulated |= run->header.emulated;
		result->partial |= run->header.partial;
	}
	doc->threshold = NAN;
	result->host = ub_host(runs);
	result->imported = json_pack("{ss so}", "format", "unixbench", "runs", runs);
	for (size_t i = 0; i < report->warnings.count; i++)
		notices_add(&result->notices, "report", "%s", report->warnings.at[i]);
	check_runs(result, report);
}

/* UnixBench leaves these beside each report. */
static const char *sibling_kind(const char *plain)
{
	if (strstr(plain, "BYTE UNIX Benchmarks") && strstr(plain, "</td"))
		return "HTML page";
	if (strstr(plain, "# COUNT0:"))
		return "log";
	return text_starts(plain, "Concurrency,") ? "CSV file" : NULL;
}

int ub_import(struct document *doc, const char *text, size_t length, struct error *err)
{
	struct ub_report report;

	if (length > UB_MAX_BYTES)
		return error_set(err, "it is over %zu MiB, the limit for a UnixBench report",
				 UB_MAX_BYTES >> 20);

	AUTO_FREE char *plain = ub_plain_text(text, length);
	int ret = ub_parse(&report, plain, err);

	if (!ret)
		add_result(doc, &report);
	else if (!report.nr_runs && sibling_kind(plain))
		ret = error_set(
			err,
			"it is UnixBench's %s; give the text report, which has the same name "
			"without the extension",
			sibling_kind(plain));
	ub_report_free(&report);
	return ret;
}
