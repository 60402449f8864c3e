/*
 * Finds the phrases of a report in any text. A phrase may start anywhere in a line and go on in
 * the next, so prefixes and wrapping do no harm.
 */
#pragma once

#include "result/unixbench.h"

#include <stddef.h>

enum ub_phrase_kind {
	UB_BANNER,    /* text: the version */
	UB_KERNEL,    /* text: the release */
	UB_CPU,	      /* text: its name */
	UB_EMULATED,  /* a notice in syscost's own header */
	UB_PARTIAL,   /* likewise */
	UB_DATE,      /* text */
	UB_COMMAND,   /* ./Run -c 4; copies is 0 unless it names exactly one count */
	UB_PROGRESS,  /* 4 x Pipe Throughput */
	UB_HEADING,   /* running 4 parallel copies of tests */
	UB_RESULT,    /* Pipe Throughput 976217.6 lps (10.0 s, 7 samples) */
	UB_OTHER,     /* the same for a test that we do not know; text: its label */
	UB_TABLE,     /* the head of an index table */
	UB_ROW,	      /* Pipe Throughput 12440.0 976217.6 784.7 */
	UB_LABEL,     /* a test's label that starts a line and is followed by neither */
	UB_SCORE,     /* figure */
	UB_OLD_SCORE, /* how version 4 ends */
	UB_ABORT,     /* text: the cause */
	UB_PROSE,     /* text: a line without any of these */
};

/* Numbers that the text does not give are NAN. */
struct ub_phrase {
	enum ub_phrase_kind kind;
	size_t line;
	const struct ub_test *test;
	unsigned int copies;
	double figure, baseline, index, seconds, samples;
	bool more_numbers; /* follow a row on its line */
	const char *text;  /* not terminated */
	int length;
};

struct ub_scanner {
	const char *at; /* in the output of ub_plain_text() */
	const char *line_start;
	size_t line; /* from 1 */
	bool line_has_phrase;
};

struct ub_scanner ub_scanner(const char *plain);
/* False at the end of the text. */
bool ub_scan(struct ub_scanner *scanner, struct ub_phrase *phrase);

/* Undoes what mail, blogs and terminals do to a report. */

/*
 * A new string with the same lines, whose words are separated by single spaces. Marks of quotation
 * and of Markdown count as spaces. The text is UTF-8 or has one byte to a character.
 */
char *ub_plain_text(const char *text, size_t length);
