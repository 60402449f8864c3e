#include "import/unixbench/scan.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 18
#define MAX_COPIES 1000000
/* Searches along a line stop here, so that one endless line is still read in linear time. */
#define MAX_LINE 256

/*
 * The take_ functions chain: each is given where to read, skips the gap there, and returns where
 * it stopped. They return NULL if the text is something else, or if they were given NULL.
 */
static const char *take_gap(const char *at)
{
	while (at && (*at == ' ' || *at == '\n'))
		at++;
	return at;
}

static const char *take(const char *at, const char *words)
{
	for (at = take_gap(at); at && *words; words++)
		at = *words == ' ' ? take_gap(at) : *at == *words ? at + 1 : NULL;
	return at && isalnum((unsigned char)*at) && isalpha((unsigned char)words[-1]) ? NULL : at;
}

static const char *take_either(const char *at, const char *one, const char *other)
{
	const char *end = take(at, one);

	return end ? end : take(at, other);
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/*
 * Reports have one decimal, so a comma before three digits groups them, and otherwise is a point.
 */
static const char *take_number(const char *at, double *number)
{
	double digits = 0, scale = 1;
	bool fraction = false;
	int count = 0;

	if (!(at = take_gap(at)) || !is_digit(*at))
		return NULL;
	for (; is_digit(*at) || ((*at == '.' || *at == ',') && is_digit(at[1])); at++) {
		if (count > MAX_DIGITS || (fraction && !is_digit(*at)))
			return NULL;
		if (is_digit(*at)) {
			digits = digits * 10 + (*at - '0');
			scale *= fraction ? 10 : 1;
			count++;
		} else {
			fraction = *at == '.' || strspn(at + 1, "0123456789") != 3;
		}
	}
	*number = digits / scale;
	return isalpha((unsigned char)*at) || *at == '%' ? NULL : at;
}

static const char *take_copies(const char *at, unsigned int *copies)
{
	double number = 0;

	if (!(at = take_number(at, &number)) || number < 1 || number > MAX_COPIES ||
	    number != floor(number))
		return NULL;
	*copies = (unsigned int)number;
	return at;
}

/* A test outside the index has dashes for its baseline and its index. */
static const char *take_cell(const char *at, double *number)
{
	at = take_gap(at);
	if (!at || *at != '-')
		return take_number(at, number);
	*number = NAN;
	at += strspn(at, "-");
	return is_digit(*at) ? NULL : at;
}

static const char *take_label(const char *at, const struct ub_test **test)
{
	at = take_gap(at);
	for (size_t i = 0; at && i < UB_NR_TESTS; i++) {
		const char *end = *at == *ub_tests[i].label ? take(at, ub_tests[i].label) : NULL;

		if (end) {
			*test = &ub_tests[i];
			return end;
		}
	}
	return NULL;
}

static const char *line_end(const char *at)
{
	for (int i = 0; i < MAX_LINE && *at && *at != '\n'; i++)
		at++;
	return at;
}

static void set_text(struct ub_phrase *phrase, const char *start, const char *end)
{
	while (end > start && end[-1] == ' ')
		end--;
	phrase->text = start;
	phrase->length = (int)(end - start);
}

/* Takes the text up to the stop, which must be on this line; NULL takes the rest of the line. */
static const char *take_text(const char *at, const char *stop, struct ub_phrase *phrase)
{
	if (!at)
		return NULL;
	at += *at == ' ';

	const char *end = line_end(at);

	if (stop && !(end = memmem(at, (size_t)(end - at), stop, strlen(stop))))
		return NULL;
	set_text(phrase, at, end);
	return end;
}

static const char *take_timing(const char *at, struct ub_phrase *phrase)
{
	double seconds = NAN, samples = NAN;

	at = take_number(take(take_number(take(at, "("), &seconds), "s,"), &samples);
	if ((at = take(at, "samples)"))) {
		phrase->seconds = seconds;
		phrase->samples = samples;
	}
	return at;
}

/* Each of these reads one kind of phrase at the scanner's position, and returns its end. */

static const char *banner(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "BYTE UNIX Benchmarks (Version");

	return take_text(at ? at : take(from->at, "UnixBench's system tests (Measured by"), ")",
			 phrase);
}

static const char *kernel(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take_text(take(from->at, "OS:"), " -- ", phrase);

	return take_text(take(at, "--"), " --", phrase);
}

static const char *cpu(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "CPU 0:");
	const char *end = take_text(at, " bogomips)", phrase);
	const char *bracket = end ? memrchr(phrase->text, '(', (size_t)phrase->length) : NULL;

	if (bracket)
		set_text(phrase, phrase->text, bracket);
	return bracket ? end : take_text(take(from->at, "CPU name:"), NULL, phrase);
}

static const char *emulated(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	(void)phrase;
	return take(from->at, "Emulated CPU: these figures");
}

static const char *interrupted(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	(void)phrase;
	return take(from->at, "Interrupted: not every round");
}

static const char *date(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "Benchmark Run:");

	/* Only the first two words are used up: the rest may be a whole report without breaks. */
	return take_text(at, NULL, phrase) ? at : NULL;
}

static const char *command(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "Run");
	unsigned int counts = 0;

	if (!at || *at == ':' ||
	    (strncmp(at, " -", 2) && (from->at == from->line_start || from->at[-1] != '/')))
		return NULL;
	for (const char *option = at, *end = line_end(at);
	     option < end && (option = memmem(option, (size_t)(end - option), " -c ", 4));
	     option += 3) {
		take_copies(option + 3, &phrase->copies);
		counts++;
	}
	if (counts != 1)
		phrase->copies = 0;
	return at;
}

static const char *progress(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	return take_label(take(take_copies(from->at, &phrase->copies), "x"), &phrase->test);
}

static const char *heading(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take_copies(take(from->at, "running"), &phrase->copies);

	return take(take_either(at, "parallel copy", "parallel copies"), "of tests");
}

static const char *result(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take_number(take_label(from->at, &phrase->test), &phrase->figure);

	if (!at || !(at = take(at, phrase->test->unit)))
		return NULL;

	const char *end = take_timing(at, phrase);

	/* Without its timing, only a line of its own tells a result from a sentence about one. */
	return end ? end : from->at == from->line_start && at == line_end(at) ? at : NULL;
}

static const char *other(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take_gap(take_number(from->at, &phrase->figure));

	if (!at || !isalpha((unsigned char)*at) || from->at - from->line_start > MAX_LINE)
		return NULL;
	while (isalpha((unsigned char)*at))
		at++;
	set_text(phrase, from->line_start, from->at);
	return take_timing(at, phrase);
}

static const char *table(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	(void)phrase;
	return take(
		take_either(take(from->at, "System Benchmarks"), "Index Values", "Partial Index"),
		"BASELINE RESULT INDEX");
}

static const char *row(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take_cell(take_label(from->at, &phrase->test), &phrase->baseline);
	double more = 0;

	at = take_cell(take_number(at, &phrase->figure), &phrase->index);
	phrase->more_numbers = at && *at == ' ' && take_number(at, &more);
	return at;
}

static const char *label(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	return from->at == from->line_start ? take_label(from->at, &phrase->test) : NULL;
}

static const char *score(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "System Benchmarks Index Score");
	const char *partial = take_either(at, "(Partial Only)", "(Partial Only");

	return take_number(partial ? partial : at, &phrase->figure);
}

static const char *old_score(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	return take_number(take(from->at, "FINAL SCORE"), &phrase->figure);
}

static const char *aborted(const struct ub_scanner *from, struct ub_phrase *phrase)
{
	const char *at = take(from->at, "Run:");

	/* The cause often ends in a newline of its own. */
	for (const char *end = at; end && *end && end - at < MAX_LINE; end++) {
		if (*end == ';' && take(end, "; aborting")) {
			set_text(phrase, take_gap(at), end);
			return end;
		}
	}
	return NULL;
}

static const char *(*const readers[])(const struct ub_scanner *, struct ub_phrase *) = {
	[UB_BANNER] = banner,
	[UB_KERNEL] = kernel,
	[UB_CPU] = cpu,
	[UB_DATE] = date,
	[UB_COMMAND] = command,
	[UB_PROGRESS] = progress,
	[UB_HEADING] = heading,
	[UB_RESULT] = result,
	[UB_OTHER] = other,
	[UB_TABLE] = table,
	[UB_ROW] = row,
	[UB_LABEL] = label,
	[UB_SCORE] = score,
	[UB_OLD_SCORE] = old_score,
	[UB_ABORT] = aborted,
	[UB_EMULATED] = emulated,
	[UB_PARTIAL] = interrupted,
};

static struct ub_phrase blank(const struct ub_scanner *scanner, enum ub_phrase_kind kind)
{
	return (struct ub_phrase){ .kind = kind,
				   .line = scanner->line,
				   .figure = NAN,
				   .baseline = NAN,
				   .index = NAN,
				   .seconds = NAN,
				   .samples = NAN,
				   .text = "" };
}

static void advance(struct ub_scanner *scanner, const char *to)
{
	for (; scanner->at < to; scanner->at++) {
		if (*scanner->at == '\n') {
			scanner->line++;
			scanner->line_start = scanner->at + 1;
			scanner->line_has_phrase = false;
		}
	}
}

static bool read_phrase(struct ub_scanner *scanner, struct ub_phrase *phrase)
{
	for (size_t kind = 0; kind < ARRAY_SIZE(readers); kind++) {
		*phrase = blank(scanner, (enum ub_phrase_kind)kind);

		const char *end = readers[kind](scanner, phrase);

		if (end) {
			advance(scanner, end);
			scanner->line_has_phrase = true;
			return true;
		}
	}
	return false;
}

struct ub_scanner ub_scanner(const char *plain)
{
	return (struct ub_scanner){ .at = plain, .line_start = plain, .line = 1 };
}

bool ub_scan(struct ub_scanner *scanner, struct ub_phrase *phrase)
{
	while (*scanner->at) {
		const char *end = scanner->at;

		if (*end == '\n' && end > scanner->line_start && !scanner->line_has_phrase) {
			*phrase = blank(scanner, UB_PROSE);
			set_text(phrase, scanner->line_start, line_end(scanner->line_start));
			advance(scanner, end + 1);
			return true;
		}
		if (isalnum((unsigned char)*end) && read_phrase(scanner, phrase))
			return true;
		/* No phrase starts inside a word or a number. */
		while (isalnum((unsigned char)*end) ||
		       (end > scanner->at && is_digit(end[-1]) && (*end == '.' || *end == ',')))
			end++;
		advance(scanner, end > scanner->at ? end : end + 1);
	}
	return false;
}
