#include "import/unixbench/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WARNINGS 20
#define MAX_CAPTION 72
#define ROUNDING 0.0501 /* of a figure with one decimal */

/* A run is a list of results, an index table, or a list and the table that repeats it. */
enum block {
	BLOCK_NONE,
	BLOCK_LIST,
	BLOCK_TABLE,
};

struct parser {
	struct ub_report *report;
	struct error *err;

	enum block block; /* what the last run is still taking in */
	struct ub_run run;
	bool after_list; /* this table directly follows the last run's list */
	const struct ub_test *first_test;

	/* What has been said about the next run. */
	struct ub_header header;
	bool header_used;
	struct ub_phrase heading, progress, command, date, caption;
	bool command_used, caption_settled, caption_is_heading;

	struct ub_phrase abort, lone_score, first_other;
	size_t nr_others;
	bool started; /* there are signs that UnixBench ran */
};

PRINTF(3) static void warn(struct parser *parser, size_t line, const char *format, ...)
{
	struct words *warnings = &parser->report->warnings;

	if (warnings->count >= MAX_WARNINGS) {
		words_add_once(warnings, "there are more faults in this report than are listed");
		return;
	}
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);

	words_add(warnings, "line %zu: %s", line, text);
}

static struct ub_run *last_run(const struct parser *parser)
{
	return &parser->report->runs[parser->report->nr_runs - 1];
}

static bool repeats(const struct ub_run *list, const struct ub_run *table)
{
	int agreement = 0;

	for (size_t i = 0; i < UB_NR_TESTS; i++)
		if (list->readings[i].line && table->readings[i].line)
			agreement += list->readings[i].figure == table->readings[i].figure ? 1 : -1;
	return agreement >= 0;
}

static void merge_table(struct parser *parser, struct ub_run *list, const struct ub_run *table)
{
	for (size_t i = 0; i < UB_NR_TESTS; i++) {
		const struct ub_reading *listed = &list->readings[i], *row = &table->readings[i];

		if (!listed->line)
			list->readings[i] = *row;
		else if (row->line && row->figure != listed->figure)
			warn(parser, row->line,
			     "%s is %.1f here but %.1f on line %zu, which was used",
			     ub_tests[i].label, row->figure, listed->figure, listed->line);
	}
	list->score = table->score;
}

static void close_block(struct parser *parser)
{
	const struct ub_run *run = &parser->run;

	if (parser->block == BLOCK_TABLE && isnan(run->score))
		warn(parser, run->line, "this index table has no score, and may be cut short");
	if (parser->after_list && repeats(last_run(parser), run))
		merge_table(parser, last_run(parser), run);
	else if (parser->first_test)
		*PUSH(parser->report->runs, parser->report->nr_runs) = *run;
	else if (parser->block == BLOCK_TABLE)
		warn(parser, run->line, "this index table has no rows that can be read");
	parser->block = BLOCK_NONE;
	parser->after_list = false;
	parser->first_test = NULL;
}

/* A heading or progress lines speak of the next run only; a command, of all until the next. */
static unsigned int next_copies(struct parser *parser)
{
	const struct ub_phrase *said = parser->heading.line    ? &parser->heading
				       : parser->progress.line ? &parser->progress
							       : &parser->command;

	if (said->copies != parser->command.copies)
		parser->command.copies = 0;
	parser->command_used = true;
	return said->copies;
}

/* Under one header, passes have headings and grow. Anything else may be from another kernel. */
static bool under_header(const struct parser *parser)
{
	return !parser->header_used || (parser->report->nr_runs && parser->heading.line &&
					parser->heading.copies > last_run(parser)->copies);
}

static void open_block(struct parser *parser, enum block block, size_t line)
{
	const bool after_list = parser->block == BLOCK_LIST && block == BLOCK_TABLE;

	close_block(parser);
	if (!under_header(parser) && !after_list)
		parser->header = (struct ub_header){ 0 };
	parser->run = (struct ub_run){ .line = line,
				       .copies = next_copies(parser),
				       .date = parser->date,
				       .caption = parser->caption,
				       .score = NAN };
	if (!after_list)
		parser->run.header = parser->header;
	parser->block = block;
	parser->after_list = after_list;
	parser->header_used = true;
	parser->heading = parser->progress = parser->date = (struct ub_phrase){ 0 };
}

static int add_reading(struct parser *parser, enum block block, const struct ub_phrase *phrase)
{
	struct ub_reading *reading = &parser->run.readings[phrase->test - ub_tests];

	if (parser->block != block || phrase->test == parser->first_test)
		open_block(parser, block, phrase->line);
	if (reading->line)
		return error_set(
			parser->err,
			"line %zu: %s is also on line %zu, so the rows of two runs are mixed; "
			"put one run after the other",
			phrase->line, phrase->test->label, reading->line);
	*reading = (struct ub_reading){ phrase->line, phrase->figure, phrase->seconds,
					phrase->samples };
	if (!parser->first_test)
		parser->first_test = phrase->test;
	return 0;
}

static bool adds_up(const struct ub_phrase *row)
{
	if (isnan(row->baseline) || isnan(row->index))
		return isnan(row->baseline) && isnan(row->index);
	return row->baseline > 0 && fabs(10 * row->figure / row->baseline - row->index) <=
					    ROUNDING * (1 + 10 / row->baseline);
}

static void unreadable(struct parser *parser, const struct ub_phrase *phrase)
{
	if (parser->block != BLOCK_NONE)
		warn(parser, phrase->line, "cannot read this row of %s", phrase->test->label);
}

static int add_row(struct parser *parser, const struct ub_phrase *row)
{
	const bool sound = adds_up(row);
	const bool ours =
		isnan(row->baseline) || (row->baseline > 0 && row->baseline == row->test->baseline);

	if (sound && !ours)
		return error_set(
			parser->err,
			"line %zu: %s has the baseline %.1f, not that of UnixBench 5; a report "
			"with other baselines, such as version 4's, cannot be compared",
			row->line, row->test->label, row->baseline);
	if (!sound && (!ours || row->more_numbers || parser->block != BLOCK_TABLE)) {
		unreadable(parser, row);
		return 0;
	}
	if (!sound)
		warn(parser, row->line, "the index of %s does not follow from its result",
		     row->test->label);
	if (row->more_numbers)
		warn(parser, row->line, "the columns after the index were left out");
	return add_reading(parser, BLOCK_TABLE, row);
}

static void add_score(struct parser *parser, const struct ub_phrase *score)
{
	if (parser->block == BLOCK_NONE) {
		parser->lone_score = *score;
		warn(parser, score->line, "a score without its rows was left out");
		return;
	}
	parser->run.score = score->figure;
	close_block(parser);
}

static void drop_empty_pass(struct parser *parser)
{
	const unsigned int copies = parser->heading.copies;

	if (parser->heading.line)
		warn(parser, parser->heading.line, "the pass with %u cop%s has no results%s",
		     copies, copies == 1 ? "y" : "ies",
		     copies > 16 ? " (UnixBench before 2016 skipped every test above 16 copies)"
				 : "");
	parser->heading = (struct ub_phrase){ 0 };
}

/* Of two counts with no run between them, either could be meant. */
static void note_copies(struct ub_phrase *said, const struct ub_phrase *phrase, bool replace)
{
	if (replace || !said->line)
		*said = *phrase;
	else if (said->copies != phrase->copies)
		said->copies = 0;
}

static void note_header(struct parser *parser, const struct ub_phrase *phrase)
{
	if (parser->header_used || phrase->kind == UB_BANNER)
		parser->header = (struct ub_header){ 0 };
	parser->header_used = false;
	if (phrase->kind == UB_EMULATED)
		parser->header.emulated = true;
	else if (phrase->kind == UB_PARTIAL)
		parser->header.partial = true;
	else if (phrase->kind == UB_BANNER)
		parser->header.version = *phrase;
	else if (phrase->kind == UB_KERNEL)
		parser->header.kernel = *phrase;
	else
		parser->header.cpu = *phrase;
}

/* What stands before a run ends the one before it. */
static void note_preamble(struct parser *parser, const struct ub_phrase *phrase)
{
	close_block(parser);
	drop_empty_pass(parser);
	parser->caption_settled = phrase->kind != UB_COMMAND;
	parser->started |=
		phrase->kind != UB_COMMAND && phrase->kind != UB_KERNEL && phrase->kind != UB_CPU;
	if (phrase->kind == UB_COMMAND) {
		note_copies(&parser->command, phrase, parser->command_used);
		parser->progress = (struct ub_phrase){ 0 };
		parser->command_used = false;
	} else if (phrase->kind == UB_PROGRESS) {
		note_copies(&parser->progress, phrase, false);
	} else if (phrase->kind == UB_HEADING) {
		parser->heading = *phrase;
	} else if (phrase->kind == UB_DATE) {
		parser->date = *phrase;
	} else {
		note_header(parser, phrase);
	}
}

/* Takes the marks off "## Title" or "== Title ==". One # is as likely root's prompt. */
static bool strip_heading(struct ub_phrase *line)
{
	const char mark = *line->text, marks[] = { mark, ' ', '\0' };
	const char *end = line->text + line->length;
	const char *start = line->text + strspn(line->text, marks);

	if (!strchr("#=-", mark) || start >= end)
		return false;

	const bool heading =
		line->text[1] == mark ? mark != '-' || end[-1] == mark : end[-1] == mark;

	if (!heading)
		return false;
	while (strchr(marks, end[-1]))
		end--;
	line->text = start;
	line->length = (int)(end - start);
	return true;
}

/* A heading, "Unpatched:" or "w/o"; not a sentence, a rule, or a prompt with a host's name. */
static void note_caption(struct parser *parser, struct ub_phrase prose)
{
	const bool heading = strip_heading(&prose);
	int letters = 0, spaces = 0, marks = 0;

	for (int i = 0; i < prose.length; i++) {
		letters += isalpha((unsigned char)prose.text[i]) || prose.text[i] & 0x80;
		spaces += prose.text[i] == ' ';
		marks += prose.text[i] == '@' ||
			 (!heading && prose.text[i] == ':' && i + 1 < prose.length);
	}
	if (!letters || parser->caption_settled)
		return;

	const bool colon = prose.text[prose.length - 1] == ':';

	if (marks || prose.length > MAX_CAPTION || (spaces > 1 && !colon && !heading))
		prose.line = 0;
	if (parser->caption.line && parser->caption_is_heading && !heading &&
	    !(prose.line && colon))
		return;
	if (text_starts(prose.text, "# ")) {
		prose.text += 2;
		prose.length -= 2;
	}
	prose.length -= colon;
	parser->caption = prose;
	parser->caption_is_heading = heading;
}

static void note_abort(struct parser *parser, const struct ub_phrase *phrase)
{
	close_block(parser);
	warn(parser, phrase->line, "a run was aborted: %.*s", phrase->length, phrase->text);
	parser->abort = *phrase;
	parser->progress = (struct ub_phrase){ 0 };
	parser->command_used = true;
}

static int refuse_version(struct parser *parser, const struct ub_phrase *phrase)
{
	return error_set(
		parser->err,
		"line %zu: this report is from UnixBench version %.*s%s, which has other "
		"tests and other baselines; only those of version 5 and later can be compared",
		phrase->line, phrase->length, phrase->text, phrase->length ? "" : "4 or older");
}

static int take_figures(struct parser *parser, const struct ub_phrase *phrase)
{
	int ret = 0;

	if (phrase->kind == UB_RESULT)
		ret = add_reading(parser, BLOCK_LIST, phrase);
	else if (phrase->kind == UB_ROW)
		ret = add_row(parser, phrase);
	else if (phrase->kind == UB_TABLE)
		open_block(parser, BLOCK_TABLE, phrase->line);
	else
		add_score(parser, phrase);
	parser->caption = (struct ub_phrase){ 0 };
	parser->caption_settled = false;
	return ret;
}

static int take_phrase(struct parser *parser, const struct ub_phrase *phrase)
{
	switch (phrase->kind) {
	case UB_RESULT:
	case UB_ROW:
	case UB_TABLE:
	case UB_SCORE:
		return take_figures(parser, phrase);
	case UB_OLD_SCORE:
		return refuse_version(parser, phrase);
	case UB_OTHER:
		if (!parser->nr_others++)
			parser->first_other = *phrase;
		return 0;
	case UB_LABEL:
		unreadable(parser, phrase);
		return 0;
	case UB_ABORT:
		note_abort(parser, phrase);
		return 0;
	case UB_PROSE:
		note_caption(parser, *phrase);
		return 0;
	default:
		if (phrase->kind == UB_BANNER && *phrase->text >= '1' && *phrase->text <= '4' &&
		    !isdigit((unsigned char)phrase->text[1]))
			return refuse_version(parser, phrase);
		note_preamble(parser, phrase);
		return 0;
	}
}

static int explain_no_runs(const struct parser *parser)
{
	const struct ub_phrase *abort = &parser->abort;

	if (abort->line)
		return error_set(parser->err,
				 "UnixBench aborted before it printed any results (line %zu: %.*s)",
				 abort->line, abort->length, abort->text);
	if (parser->lone_score.line)
		return error_set(
			parser->err,
			"line %zu has a UnixBench score, but the rows above it are missing",
			parser->lone_score.line);
	if (parser->nr_others)
		return error_set(parser->err, "this UnixBench report has none of the system tests");
	if (parser->started || parser->report->warnings.count)
		return error_set(parser->err, "this UnixBench run has no results: it was aborted, "
					      "or the text is cut short");
	error_format(parser->err, "there is no UnixBench report in it");
	return UB_NO_REPORT;
}

int ub_parse(struct ub_report *report, const char *plain, struct error *err)
{
	struct parser parser = { .report = report, .err = err };
	struct ub_scanner scanner = ub_scanner(plain);
	struct ub_phrase phrase;

	*report = (struct ub_report){ 0 };
	while (report->nr_runs <= UB_MAX_RUNS && ub_scan(&scanner, &phrase))
		if (take_phrase(&parser, &phrase))
			return -1;
	close_block(&parser);
	drop_empty_pass(&parser);
	if (report->nr_runs > UB_MAX_RUNS)
		return error_set(err, "it has more than %d UnixBench runs", UB_MAX_RUNS);
	if (!report->nr_runs)
		return explain_no_runs(&parser);
	if (parser.nr_others)
		warn(&parser, parser.first_other.line,
		     "results of tests outside the system suite were left out: '%.*s' and %zu more",
		     parser.first_other.length, parser.first_other.text, parser.nr_others - 1);
	return 0;
}

void ub_report_free(struct ub_report *report)
{
	free(report->runs);
	words_free(&report->warnings);
}
