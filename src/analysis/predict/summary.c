/*
 * The tables of strace -c, perf trace -s and syscount. Columns vary with the version and options,
 * and a blank cell means no errors. People shorten them, so nothing proves that every row was
 * read: a line that looks like a row must fit the titles.
 */
#include "analysis/predict/line.h"
#include "analysis/predict/predict.h"
#include "util/text_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN (-1)
#define ROW_OF_NUMBERS 4 /* so many side by side are a row, whatever else the line holds */
#define UNLISTED "(rows left out)"

enum tool {
	STRACE,
	PERF,
	SYSCOUNT,
};

static const char *const tool_names[] = { "strace", "perf trace", "syscount" };

struct calls_table {
	enum tool tool;
	size_t title_line; /* 0 between tables */
	size_t misfit_line;
	int nr_columns, name, calls, errors;
	int prefix; /* words before the first column */
	double sum;
	double events; /* from perf's heading of a thread, or 0 */
	bool ruled, any_errors;
	bool same_run; /* as the table before */
};

struct summary_reader {
	struct activity *activity;
	size_t line_number, previous_number;
	struct calls_table table;
	enum tool tool; /* of the tables so far */
	size_t nr_runs;
	/* What has been said about the next table. */
	bool same_run, new_run;
	double events;
};

static bool is_numeric(struct word word)
{
	return isdigit((unsigned char)*word.at);
}

static bool is_title(struct word word)
{
	static const char *const titles[] = {
		"time",	    "seconds", "usecs/call", "calls", "errors", "syscall",
		"shortest", "longest", "total",	     "min",   "avg",	"max",
		"stddev",   "COUNT",   "(us)",	     "(ms)",
	};

	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		if (word_ends(word, titles[i]))
			return true;
	return false;
}

static bool is_one_title(struct word first, struct word second)
{
	return (word_ends(first, "%") && word_ends(second, "time")) ||
	       (word_is(first, "TIME") && *second.at == '(');
}

/*
 * From the right, since output without a final newline, or ^C, sticks to the first title. Titles
 * that are not known count only above a rule.
 */
static bool read_titles(struct calls_table *table, const struct line *titles,
			const struct line *next)
{
	const int ruled = line_rule_columns(next);
	struct word backwards[MAX_WORDS];
	int at = titles->count - 1, count = 0;

	for (; at >= 0 && (count < ruled || is_title(titles->words[at])); at--) {
		backwards[count++] = titles->words[at];
		at -= at && is_one_title(titles->words[at - 1], titles->words[at]);
	}
	*table = (struct calls_table){ .nr_columns = count,
				       .name = NO_COLUMN,
				       .calls = NO_COLUMN,
				       .errors = NO_COLUMN,
				       .ruled = ruled > 1,
				       .prefix = ruled > 1 && next->count - ruled <= at
							 ? next->count - ruled
							 : at + 1 };
	for (int column = 0; column < count; column++) {
		const struct word title = backwards[count - 1 - column];

		if (word_made_of(title, "0123456789.,"))
			return false;
		if (word_ends(title, "syscall"))
			table->name = column;
		else if (word_ends(title, "calls") || word_is(title, "COUNT"))
			table->calls = column;
		else if (word_ends(title, "errors"))
			table->errors = column;
		if (word_is(title, "avg"))
			table->tool = PERF;
		else if (word_is(title, "COUNT"))
			table->tool = SYSCOUNT;
	}
	return table->name != NO_COLUMN &&
	       (table->ruled ? count >= ruled : table->calls != NO_COLUMN);
}

static int add_count(struct activity *activity, struct word name, double count, struct error *err)
{
	struct call_total call = { .count = count };

	/* syscount and older versions of perf use the audit library's names. */
	snprintf(call.name, sizeof(call.name), "%.*s%s", (int)name.length, name.at,
		 word_is(name, "pread") || word_is(name, "pwrite") ? "64" : "");

	struct call_total *known = activity_find(activity, call.name);

	if (known)
		known->count += count;
	else if (activity->nr_calls == MAX_DISTINCT_CALLS)
		return error_set(err, "more than %d different system calls", MAX_DISTINCT_CALLS);
	else if (count > 0)
		*PUSH(activity->calls, activity->nr_calls) = call;
	return 0;
}

static bool is_call_name(struct word word)
{
	return word.length < sizeof(((struct call_total *)NULL)->name) && !is_numeric(word) &&
	       word_made_of(word, "abcdefghijklmnopqrstuvwxyz0123456789_#");
}

static int refuse_misfit(const struct calls_table *table, struct error *err)
{
	return error_set(
		err, "line %zu: this row does not fit the titles in line %zu; mend it or remove it",
		table->misfit_line, table->title_line);
}

static int count_table(struct summary_reader *reader, struct error *err)
{
	struct calls_table *table = &reader->table;

	if (reader->nr_runs && reader->tool != table->tool)
		return error_set(err,
				 "line %zu: a table of %s follows one of %s, and may count the "
				 "same calls; keep one",
				 table->title_line, tool_names[table->tool],
				 tool_names[reader->tool]);
	reader->tool = table->tool;
	reader->nr_runs += !table->same_run || !reader->nr_runs;
	table->title_line = 0;
	return 0;
}

static int refuse_empty(const struct calls_table *table, struct error *err)
{
	return error_set(err, "the table at line %zu has no row that fits its titles",
			 table->title_line);
}

/* Ends the open table, if any, which has had no total. */
static int close_table(struct summary_reader *reader, struct error *err)
{
	struct calls_table *table = &reader->table;
	struct words *warnings = &reader->activity->warnings;

	if (!table->title_line)
		return 0;
	if (table->misfit_line)
		return refuse_misfit(table, err);
	if (table->sum == 0 && table->ruled && table->tool == STRACE)
		return refuse_empty(table, err);
	/* A call is two events, but a thread's first and last may be one. */
	if (table->events / 2 > 1.05 * table->sum + 2)
		words_add_once(warnings,
			       "perf trace saw more events than its rows account for: if the table "
			       "is cut short, the prediction leaves out the missing calls");
	/* A thread that made no call, or a sentence that ends like titles. */
	if (table->sum == 0) {
		reader->new_run |= table->tool == PERF && !table->same_run;
		table->title_line = 0;
		return 0;
	}
	if (table->tool == STRACE)
		words_add_once(warnings, "the table is cut short: it has no total, so the "
					 "prediction leaves out the calls of any missing rows");
	else if (table->tool == SYSCOUNT)
		words_add_once(warnings,
			       "syscount prints only the top calls, so the prediction leaves out "
			       "any others; 'syscount -T 500' prints them all");
	else if (table->events == 0)
		words_add_once(warnings,
			       "the table has no thread's heading, so it may be cut short: the "
			       "prediction leaves out any missing rows and threads");
	return count_table(reader, err);
}

static int open_table(struct summary_reader *reader, const struct calls_table *table,
		      struct error *err)
{
	if (close_table(reader, err))
		return -1;
	if (table->calls == NO_COLUMN)
		return error_set(err,
				 "line %zu: the table has no column 'calls'; add it to strace -U",
				 reader->previous_number);
	reader->table = *table;
	reader->table.title_line = reader->previous_number;
	reader->table.same_run = reader->same_run && !reader->new_run;
	reader->table.events = table->tool == PERF ? reader->events : 0;
	reader->same_run = reader->new_run = false;
	reader->events = 0;
	return 0;
}

/* Where a column is among so many cells, of which only the errors may be blank. */
static int cell_of(const struct calls_table *table, int column, int nr_cells)
{
	return column - (nr_cells < table->nr_columns && table->errors != NO_COLUMN &&
			 table->errors < column);
}

/*
 * Older versions, whose columns are fixed, leave usecs/call blank in the total. So its two counts
 * are the average and the calls, or else the calls and the errors. NAN if both could be so.
 */
static double total_calls(const struct calls_table *table, const struct word *cells, int nr_cells)
{
	const int at = cell_of(table, table->calls, nr_cells),
		  blanks = table->nr_columns - nr_cells;
	const bool fixed = table->nr_columns == 6 && table->calls == 3 && table->errors == 4;

	if (!fixed || !blanks)
		return at < nr_cells ? word_count(cells[at]) : NAN;
	if (blanks > 2)
		return NAN;

	const double first = word_count(cells[at - 1]), second = word_count(cells[at]);

	if (blanks == 2 || table->any_errors)
		return first;
	if (second == table->sum || first - table->sum < second)
		return second;
	return second < table->sum ? first : NAN;
}

static int read_total(struct summary_reader *reader, const struct word *cells, int nr_cells,
		      struct error *err)
{
	const struct calls_table *table = &reader->table;
	const double total = total_calls(table, cells, nr_cells), missing = total - table->sum;

	if (table->sum == 0)
		return refuse_empty(table, err);
	if (table->misfit_line)
		return refuse_misfit(table, err);
	if (isnan(total))
		return error_set(err,
				 "line %zu: cannot tell which number is the total of calls; remove "
				 "this line, or give the whole table",
				 reader->line_number);
	if (missing < 0)
		return error_set(err,
				 "line %zu: the rows add up to %.0f calls, but the total is %.0f; "
				 "save the whole table with strace -o FILE",
				 reader->line_number, table->sum, total);
	if (missing > 0)
		words_add(&reader->activity->warnings,
			  "the table at line %zu is cut short: %.0f of its %.0f calls have no row, "
			  "and were priced as bare entries",
			  table->title_line, missing, total);
	return add_count(reader->activity, (struct word){ UNLISTED, strlen(UNLISTED) }, missing,
			 err)
		       ?: count_table(reader, err);
}

static bool fits(const struct calls_table *table, const struct word *cells, int nr_cells)
{
	const bool may_be_blank = table->tool == STRACE && table->errors != NO_COLUMN;
	const int name = cell_of(table, table->name, nr_cells);

	if (nr_cells > table->nr_columns || nr_cells < table->nr_columns - may_be_blank)
		return false;
	for (int i = 0; i < nr_cells; i++)
		if (i == name ? !is_call_name(cells[i]) : !word_made_of(cells[i], "0123456789.,%"))
			return false;
	return true;
}

/* "...", "[...]", "<SNIP>" or "<SNIP the rest>" */
static bool is_cut_mark(const struct line *line)
{
	const struct word last = line->words[line->count - 1];

	return (last.length > 1 && word_made_of(last, ".[]()<")) || word_ends(last, "snip") ||
	       word_ends(last, "[snip]") || word_ends(line->words[0], "<snip");
}

/* A line that is nothing like a row is the program's own output, or prose. */
static int read_row(struct summary_reader *reader, struct line line, struct error *err)
{
	struct calls_table *table = &reader->table;
	struct word *cells = line.words + table->prefix;
	int nr_cells = line.count - table->prefix, numbers = 0, most_in_a_row = 0;

	/* syscount's "[unknown: 435]" */
	if (nr_cells > 2 && word_is(cells[0], "[unknown:")) {
		cells[1] = (struct word){ cells[0].at + 1, strlen("unknown") };
		cells++;
		nr_cells--;
	}
	for (int i = 0, in_a_row = 0; i < nr_cells; i++) {
		numbers += is_numeric(cells[i]);
		in_a_row = word_made_of(cells[i], "0123456789.,%") ? in_a_row + 1 : 0;
		most_in_a_row += in_a_row > most_in_a_row;
	}
	if (table->tool == STRACE && numbers && numbers == nr_cells - 1 &&
	    nr_cells <= table->nr_columns && line_has(&line, "total") &&
	    numbers >= table->nr_columns - 3)
		return read_total(reader, cells, nr_cells, err);
	if (!fits(table, cells, nr_cells)) {
		if (!table->misfit_line &&
		    (most_in_a_row >= ROW_OF_NUMBERS ||
		     (numbers >= table->nr_columns / 2 && numbers >= nr_cells - 1)))
			table->misfit_line = reader->line_number;
		/* Prose can look like syscount's short rows. */
		if (table->tool == SYSCOUNT && !line_rule_columns(&line) && !is_cut_mark(&line))
			return close_table(reader, err);
		return 0;
	}

	const struct word calls = cells[cell_of(table, table->calls, nr_cells)];
	const double count = word_count(calls);

	if (isnan(count))
		return error_set(err, "line %zu: '%.*s' is not a number of calls",
				 reader->line_number, (int)fmin((double)calls.length, 40),
				 calls.at);
	table->sum += count;
	table->any_errors |= nr_cells == table->nr_columns;
	return add_count(reader->activity, cells[cell_of(table, table->name, nr_cells)], count,
			 err);
}

/* With -F, a thread's heading has "3 majfaults, 197 minfaults,". Each was an event too. */
static double take_faults(struct activity *activity, const struct line *line)
{
	double faults = 0;

	for (int i = 1; i < line->count; i++)
		if (word_ends(line->words[i], "faults,") || word_ends(line->words[i], "faults"))
			faults += fmax(word_count(line->words[i - 1]), 0);
	if (faults > 0)
		activity->faults = fmax(activity->faults, 0) + faults;
	return faults;
}

/* What the tools print around their tables. */
static int read_remark(struct summary_reader *reader, const struct line *line, struct error *err)
{
	struct words *warnings = &reader->activity->warnings;
	const int events = line_find(line, line_has(line, "events,") ? "events," : "events");

	if (line_has(line, "PID") && line_has(line, "COMM") && line_has(line, "COUNT"))
		return error_set(err,
				 "line %zu: this table counts by process, not by call; run "
				 "syscount without -P",
				 reader->line_number);
	if (line_has(line, "Tracing") && line_has(line, "failed") && line_has(line, "syscalls,"))
		return error_set(
			err, "line %zu: only failed calls were counted; run syscount without -x",
			reader->line_number);
	/* "System call usage summary for 32 bit mode:" */
	if (line_has(line, "summary") && line_has(line, "mode:")) {
		reader->same_run = true;
		words_add_once(warnings,
			       "32-bit calls were priced as 64-bit ones, which enter another way");
	}
	/* "dd (1234), 185 events, 95.4%" or "total, 185 events" */
	if (events > 1 && word_ends(line->words[events - 2], ",") &&
	    word_count(line->words[events - 1]) > 0) {
		reader->events = word_count(line->words[events - 1]);
		reader->events -= take_faults(reader->activity, line);
		reader->same_run = true;
	}
	reader->new_run |= line_has(line, "Summary") && line_has(line, "events:");
	if (line_has(line, "LOST") && line_has(line, "events!"))
		words_add_once(warnings, "perf trace lost events, so its counts are too low");
	if (reader->table.title_line && reader->table.tool == PERF && is_cut_mark(line))
		words_add_once(warnings, "the summary is cut short: the prediction leaves out the "
					 "missing rows and threads");
	return 0;
}

static int read_line(struct summary_reader *reader, const struct line *previous,
		     const struct line *line, struct error *err)
{
	struct calls_table table;

	if ((read_titles(&table, previous, line) && open_table(reader, &table, err)) ||
	    read_remark(reader, line, err))
		return -1;
	return reader->table.title_line ? read_row(reader, *line, err) : 0;
}

int activity_read_summary(struct activity *activity, const char *pasted, size_t length,
			  struct error *err)
{
	AUTO_FREE char *plain = text_unpaste(pasted, length);
	struct summary_reader reader = { .activity = activity };
	struct line previous = { 0 }, line;

	for (const char *text = plain, *stop; *text; text = stop + !!*stop) {
		stop = strchrnul(text, '\n');
		line_split(&line, text, stop);
		reader.line_number++;
		if (!line.count)
			continue;
		if (read_line(&reader, &previous, &line, err))
			return -1;
		previous = line;
		reader.previous_number = reader.line_number;
	}
	if (close_table(&reader, err))
		return -1;
	if (!reader.nr_runs)
		return error_set(err, "no summary table with its titles and rows; make one with "
				      "strace -f -c -o FILE, perf trace -s or syscount");
	if (reader.nr_runs > 1)
		words_add(&activity->warnings,
			  "the summaries of %zu %s were added up; the duration must cover them all",
			  reader.nr_runs, reader.tool == SYSCOUNT ? "intervals" : "runs");
	return 0;
}
