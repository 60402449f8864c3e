#include "report/export/export.h"

#include "report/head.h"
#include "result/counts.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct export_sample *export_samples(const struct row *row, size_t *count)
{
	struct export_sample *samples = NULL;

	*count = 0;
	for (size_t i = 0; i < row->nr_rounds; i++) {
		const struct round *round = &row->rounds[i];

		if (round->nr_batches)
			*PUSH(samples, *count) =
				(struct export_sample){ fmax(1, rint(round_total(round).ops)),
							round_ns_per_op(row, round) };
	}
	if (!*count && row_has_time(row))
		*PUSH(samples, *count) = (struct export_sample){ 1, row->ns_per_op };
	return samples;
}

static void print_go_line(FILE *out, const char *prefix, const char *text)
{
	if (text) {
		AUTO_FREE char *plain = text_ascii(text);

		fprintf(out, "%s%s\n", prefix, plain);
	}
}

static char *go_word(const char *text)
{
	char *word = text_ascii(text);

	for (char *c = word; (c = strchr(c, ' '));)
		*c = '_';
	return word;
}

/* benchstat takes a final -N for the number of CPUs, so that must be the copies or absent. */
static char *go_name(const struct row *row)
{
	char *word = go_word(row->name), *dash = strrchr(word, '-');

	word[0] = (char)toupper((unsigned char)word[0]);
	if (!row->tasks.count && dash && !dash[1 + strspn(dash + 1, "0123456789")])
		*dash = '_';

	char *name = row->tasks.count ? xasprintf("Benchmark%s%s-%u", word,
						  row->tasks.threaded ? "/tasks=threads" : "",
						  row->tasks.count)
				      : xasprintf("Benchmark%s", word);

	free(word);
	return name;
}

static void print_go_row(FILE *out, const struct row *row)
{
	size_t count;
	AUTO_FREE struct export_sample *samples = export_samples(row, &count);
	AUTO_FREE char *name = go_name(row);

	if (row->count) {
		fprintf(out, "%s\t1\t%.15g instructions/op\n", name, count_total(row->count).value);
	} else if (!count) {
		fprintf(out, "# %s %s", row_absence(row), name);
		print_go_line(out, row->reason ? ": " : "", row->reason ? row->reason : "");
	}
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "%s\t%.0f\t%.9g ns/op", name, samples[i].ops, samples[i].ns_per_op);
		if (row->unit && row->work > 0 && !strcmp(row->unit, "MB/s"))
			fprintf(out, "\t%.9g MB/s",
				row->work * row_tasks(row) * 1e9 / samples[i].ns_per_op);
		fputc('\n', out);
	}
}

static void print_go_result(FILE *out, const struct listing *listing)
{
	const struct result *result = listing->result;

	print_go_line(out, "cpu: ", json_text_at(result->host, "cpu.name"));
	/* As comments, since benchstat does not compare files whose "key: value" lines differ. */
	print_go_line(out, "# label ", result->label);
	print_go_line(out, "# kernel ", json_text_at(result->host, "kernel.release"));
	for (enum caption_line line = CAPTION_MITIGATIONS; line < NR_CAPTION_LINES; line++) {
		AUTO_FREE char *text = head_caption(result, line);

		print_go_line(out, "# ", *text ? text : NULL);
	}
	print_go_line(out, "# ", banner_tag(result->partial, result->emulated));
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = listing->rows[i];

		if (listing->rows[0]->run != listing->rows[listing->count - 1]->run &&
		    (!i || row->run != listing->rows[i - 1]->run))
			fprintf(out, "run: %u\n", row->run);
		print_go_row(out, row);
	}
}

void export_go(FILE *out, const struct view *view)
{
	fputs("goos: linux\ngoarch: amd64\npkg: syscost\n", out);
	for (size_t i = 0; i < view->sides->count; i++) {
		/* The runs of an imported report are told apart by their order. */
		AUTO_LISTING listing = view_listing(view, i, true);

		if (view->comparison)
			print_go_line(out, "side: ", view->sides->at[i].label);
		print_go_result(out, &listing);
	}
}
