#include "report/document.h"

#include "report/attribution.h"
#include "report/comparison.h"
#include "report/export.h"
#include "report/json.h"
#include "report/notices.h"
#include "report/run.h"
#include "report/unixbench-format.h"

static void print_json(FILE *out, json_t *root)
{
	json_print_dense(out, root);
	json_decref(root);
}

void report_document(FILE *out, const struct document *doc, enum format format)
{
	if (format == FORMAT_JSON) {
		print_json(out, document_json(doc));
	} else if (format == FORMAT_GBENCH) {
		print_json(out, export_gbench(doc));
	} else if (format == FORMAT_GO) {
		export_go(out, doc);
	} else if (format == FORMAT_UNIXBENCH) {
		unixbench_print(out, doc);
	} else if (format == FORMAT_CALLGRIND) {
		export_callgrind(out, doc);
	} else if (is_attribution(doc)) {
		report_attribution(out, doc, format);
	} else if (doc->paired) {
		struct comparison comparison;

		comparison_of_document(&comparison, doc);
		report_comparison(out, &comparison, format);
		comparison_free(&comparison);
	} else {
		report_run(out, &doc->results[0], format);
	}
}

void report_warnings(const struct document *doc)
{
	struct comparison comparison;

	comparison_of_document(&comparison, doc);
	sides_say_notices(comparison.sides, doc->paired ? &comparison : NULL);
	comparison_free(&comparison);
}
