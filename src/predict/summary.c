/*
 * The table of strace -c. Its columns vary with the version and with -U, a blank cell means no
 * errors, and mail and chat change the spacing. So lines are read as words, and the total at the
 * foot proves that no row was lost or misread.
 */
#include "predict/profile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORDS 24
#define MAX_DIGITS 15 /* so that a double holds a count exactly */
#define NO_COLUMN (-1)

struct word {
	const char *at;
	size_t length;
};

/* The last words of a line: whatever precedes a table's own, such as a log's prefix, is spare. */
struct line {
	struct word words[MAX_WORDS];
	int count;
};

struct reader {
	struct profile *profile;
	size_t line_number, title_line; /* title_line is 0 between tables */
	int nr_columns, name, calls, errors;
	int prefix; /* words before the first column */
	double sum;
	bool any_errors;
	bool other_mode; /* the next table belongs to the same run */
	size_t nr_runs;
};

static bool is_blank(char c)
{
	/* Beyond ASCII are a byte order mark and the no-break spaces of web pages. */
	return (unsigned char)c <= ' ' || (unsigned char)c > '~';
}

static void split(struct line *line, const char *start, const char *end)
{
	struct word backwards[MAX_WORDS];

	for (line->count = 0; line->count < MAX_WORDS;) {
		while (end > start && is_blank(end[-1]))
			end--;
		if (end == start)
			break;

		const char *stop = end;

		while (end > start && !is_blank(end[-1]))
			end--;
		backwards[line->count++] = (struct word){ end, (size_t)(stop - end) };
	}
	for (int i = 0; i < line->count; i++)
		line->words[i] = backwards[line->count - 1 - i];
}

static bool ends_with(struct word word, const char *text)
{
	const size_t length = strlen(text);

	return word.length >= length && !memcmp(word.at + word.length - length, text, length);
}

static bool equals(struct word word, const char *text)
{
	return word.length == strlen(text) && ends_with(word, text);
}

static bool made_of(struct word word, const char *characters)
{
	for (size_t i = 0; i < word.length; i++)
		if (!strchr(characters, word.at[i]))
			return false;
	return true;
}

static double count_of(struct word word)
{
	double count = 0;

	if (word.length > MAX_DIGITS || !made_of(word, "0123456789"))
		return NAN;
	for (size_t i = 0; i < word.length; i++)
		count = 10 * count + (word.at[i] - '0');
	return count;
}

/* How many columns the line underlines. */
static int rule_columns(const struct line *line)
{
	int columns = 0;

	for (int i = line->count - 1; i >= 0; i--, columns++)
		if (line->words[i].length < 3 || !made_of(line->words[i], "-"))
			break;
	return columns;
}

/* From the right, since output without a final newline, or ^C, sticks to the first title. */
static int read_titles(struct reader *reader, const struct line *titles, const struct line *rule,
		       struct error *err)
{
	int at = titles->count - 1;

	reader->nr_columns = rule_columns(rule);
	reader->name = reader->calls = reader->errors = NO_COLUMN;
	for (int column = reader->nr_columns - 1; column >= 0; column--, at--) {
		if (at < 0)
			return 0;
		if (ends_with(titles->words[at], "syscall"))
			reader->name = column;
		else if (ends_with(titles->words[at], "calls"))
			reader->calls = column;
		else if (ends_with(titles->words[at], "errors"))
			reader->errors = column;
		else if (at && equals(titles->words[at], "time"))
			at--; /* "% time" */
	}
	if (reader->name == NO_COLUMN)
		return 0;
	if (reader->calls == NO_COLUMN)
		return error_set(err,
				 "line %zu: the table has no column 'calls'; add it to strace -U",
				 reader->line_number - 1);
	reader->title_line = reader->line_number - 1;
	reader->prefix = rule->count - reader->nr_columns;
	reader->sum = 0;
	reader->any_errors = false;
	return 0;
}

static int add_count(struct profile *profile, struct word name, double count, struct error *err)
{
	struct call_count call = { .count = count };

	memcpy(call.name, name.at, name.length);

	struct call_count *known = profile_find(profile, call.name);

	if (known)
		known->count += count;
	else if (profile->nr_calls == MAX_DISTINCT_CALLS)
		return error_set(err, "more than %d different system calls", MAX_DISTINCT_CALLS);
	else if (count > 0)
		*PUSH(profile->calls, profile->nr_calls) = call;
	return 0;
}

static bool is_call_name(struct word word)
{
	return word.length < sizeof(((struct call_count *)NULL)->name) &&
	       !isdigit((unsigned char)*word.at) &&
	       made_of(word, "abcdefghijklmnopqrstuvwxyz0123456789_#");
}

/* A line that is not a row is the program's own output. */
static int read_row(struct reader *reader, const struct line *line, struct error *err)
{
	const struct word *cells = line->words + reader->prefix;
	const int nr_cells = line->count - reader->prefix;
	const bool no_errors = reader->errors != NO_COLUMN && nr_cells == reader->nr_columns - 1;
	const int name = reader->name - (no_errors && reader->errors < reader->name);
	const int calls = reader->calls - (no_errors && reader->errors < reader->calls);

	if ((!no_errors && nr_cells != reader->nr_columns) || !is_call_name(cells[name]))
		return 0;
	for (int i = 0; i < nr_cells; i++)
		if (i != name && !made_of(cells[i], "0123456789.,"))
			return 0;

	const double count = count_of(cells[calls]);

	if (isnan(count))
		return error_set(err, "line %zu: '%.*s' is not a number of calls",
				 reader->line_number, (int)fmin((double)cells[calls].length, 40),
				 cells[calls].at);
	reader->sum += count;
	reader->any_errors |= !no_errors;
	return add_count(reader->profile, cells[name], count, err);
}

static bool has_word(const struct line *line, const char *text)
{
	for (int i = 0; i < line->count; i++)
		if (equals(line->words[i], text))
			return true;
	return false;
}

static int read_total(struct reader *reader, const struct line *line, struct error *err)
{
	const bool no_errors = reader->errors != NO_COLUMN && !reader->any_errors;
	/* Older versions, whose columns are fixed, leave usecs/call blank here. */
	const bool no_average = line->count - reader->prefix == reader->nr_columns - no_errors - 1;
	const int at = reader->prefix + reader->calls - no_average -
		       (no_errors && reader->errors < reader->calls);

	if (reader->sum == 0)
		return error_set(err, "the table at line %zu has no row that fits its titles",
				 reader->title_line);
	if (at < 0 || at >= line->count || count_of(line->words[at]) != reader->sum)
		return error_set(err,
				 "line %zu: the rows add up to %.0f calls, but the total differs; "
				 "save the whole table with strace -o FILE",
				 reader->line_number, reader->sum);
	reader->nr_runs += !reader->other_mode || !reader->nr_runs;
	reader->other_mode = false;
	reader->title_line = 0;
	return 0;
}

static int read_line(struct reader *reader, const struct line *previous, const struct line *line,
		     struct error *err)
{
	if (reader->title_line && rule_columns(previous) == reader->nr_columns &&
	    previous->count == reader->prefix + reader->nr_columns && has_word(line, "total"))
		return read_total(reader, line, err);
	if (reader->title_line)
		return read_row(reader, line, err);
	if (rule_columns(line))
		return read_titles(reader, previous, line, err);
	/* "System call usage summary for 32 bit mode:" */
	if (has_word(line, "summary") && has_word(line, "mode:")) {
		reader->other_mode = true;
		words_add_once(&reader->profile->warnings,
			       "32-bit calls were priced as 64-bit ones, which enter another way");
	}
	return 0;
}

int profile_read_summary(struct profile *profile, const char *text, size_t length,
			 struct error *err)
{
	struct reader reader = { .profile = profile };
	struct line previous = { 0 }, line;

	for (const char *end = text + length, *stop; text < end; text = stop + (stop < end)) {
		for (stop = text; stop < end && *stop != '\n' && *stop != '\r';)
			stop++;
		split(&line, text, stop);
		stop += end - stop > 1 && stop[0] == '\r' && stop[1] == '\n';
		reader.line_number++;
		if (!line.count)
			continue;
		if (read_line(&reader, &previous, &line, err))
			return -1;
		previous = line;
	}
	if (reader.title_line)
		return error_set(err,
				 "the table at line %zu ends before its total: is it cut short?",
				 reader.title_line);
	if (!reader.nr_runs)
		return error_set(err, "no summary table; make one with strace -f -c -o FILE");
	if (reader.nr_runs > 1)
		words_add(
			&profile->warnings,
			"the summaries of %zu runs were added up; the duration must cover them all",
			reader.nr_runs);
	return 0;
}
