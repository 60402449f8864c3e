#include "report/format.h"

#include "report/export/export.h"

#define TIMES_ONLY .only = &metrics[AT_TIME], "times, and these are counts"

const struct format_entry formats[NR_FORMATS] = {
	[FORMAT_TABLE] = { "table", "the default", render_text, .for_people = true },
	[FORMAT_MARKDOWN] = { "markdown", .render = render_markdown, .for_people = true },
	[FORMAT_CSV] = { "csv", .render = render_csv },
	[FORMAT_JSON] = { .name = "json" },
	[FORMAT_COMMIT] = { "commit", "a few lines for a commit message", render_commit,
			    .for_people = true },
	[FORMAT_GO] = { "go", "for benchstat", .export = export_go },
	[FORMAT_GBENCH] = { "gbench", "Google Benchmark's JSON", .export = export_gbench,
			    TIMES_ONLY },
	[FORMAT_UNIXBENCH] = { "unixbench", .export = export_unixbench, TIMES_ONLY },
	[FORMAT_CALLGRIND] = { "callgrind", "for a count", .export = export_callgrind,
			       .only = &metrics[AT_COUNT], "the results of 'syscost count'" },
	[FORMAT_FOLDED] = { "folded", "its stacks, for flame graphs", .export = export_folded,
			    .only = &metrics[AT_COUNT], "the results of 'syscost count'",
			    .most_sides = 2 },
};

void report_print(FILE *out, const struct report *report, const void *subject, enum format format)
{
	AUTO_BLOCKS blocks = { 0 };

	if (format == FORMAT_JSON) {
		AUTO_JSON *root = report->json(subject);

		(report->dense ? json_print_dense : json_print)(out, root);
		return;
	}
	if (report->records && !formats[format].for_people)
		report->records(&add_block(&blocks, BLOCK_TABLE, NULL, NULL)->table, subject);
	else
		report->blocks(&blocks, subject);
	formats[format].render(out, &blocks);
}

int format_check(enum format format, const struct metric *metric, size_t nr_sides,
		 struct error *err)
{
	const struct metric *only = formats[format].only;

	if (only && only != metric)
		return error_set(err, "--format %s is for %s", formats[format].name,
				 formats[format].needs);
	if (formats[format].most_sides && nr_sides > formats[format].most_sides)
		return error_set(err, "--format %s holds %zu sides at most, and there are %zu",
				 formats[format].name, formats[format].most_sides, nr_sides);
	if (format == FORMAT_COMMIT && nr_sides < 2)
		return error_set(err,
				 "--format commit says what moved, and needs two sides or more; "
				 "for saved results, use 'syscost compare'");
	return 0;
}

void say_left_out(size_t nr_shown, size_t nr_all, enum format format)
{
	fflush(stdout);
	if (!formats[format].for_people && nr_shown < nr_all)
		say("left out %zu of %zu rows", nr_all - nr_shown, nr_all);
}
