/* The formats, and how anything is printed in one. */
#pragma once

#include "report/blocks/blocks.h"
#include "report/view.h"

enum format {
	FORMAT_TABLE,
	FORMAT_MARKDOWN,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_COMMIT,
	FORMAT_GO,
	FORMAT_GBENCH,
	FORMAT_UNIXBENCH,
	FORMAT_CALLGRIND,
	FORMAT_FOLDED,
	NR_FORMATS,
};

struct format_entry {
	const char *name, *aside;
	/* It has one of these two, unless it is JSON. Only results can be exported. */
	void (*render)(FILE *out, const struct blocks *blocks);
	void (*export)(FILE *out, const struct view *view);
	const struct metric *only; /* the one main metric that it can hold, or NULL */
	const char *needs;	   /* what it is for, if so */
	bool for_people;
	size_t most_sides; /* 0 for any number */
};

extern const struct format_entry formats[NR_FORMATS];

/* What can be made of some kind of subject. Without records, CSV has the tables of the blocks. */
struct report {
	void (*blocks)(struct blocks *blocks, const void *subject);
	void (*records)(struct table *table, const void *subject);
	json_t *(*json)(const void *subject);
	bool dense; /* its JSON has long lists of numbers */
};

void report_print(FILE *out, const struct report *report, const void *subject, enum format format);
/* Fails if the format cannot hold so many sides with that main metric. */
int format_check(enum format format, const struct metric *metric, size_t nr_sides,
		 struct error *err);
/* Says on stderr how many rows are missing, if the format is one for programs. */
void say_left_out(size_t nr_shown, size_t nr_all, enum format format);
