/* What programs read: JSON and CSV from tables of fields, and the formats of other tools. */
#pragma once

#include "analysis/attribution.h"
#include "report/blocks/table.h"
#include "report/view.h"
#include "result/tree.h"

enum export_type {
	EXPORT_COMPUTED,
	EXPORT_TEXT,
	EXPORT_NUMBER,
	EXPORT_PERCENT,
	EXPORT_SIZE,
	EXPORT_KNOWN_SIZE, /* 0 gives null */
	EXPORT_FLAG,
	EXPORT_JSON,
	EXPORT_VERDICT,
	EXPORT_COPIES, /* of a struct tasks, like the next */
	EXPORT_THREADS,
};

/* A key of an item's JSON, in the order of its table, or a column of its CSV, or both. */
struct export_field {
	const char *key;     /* NULL ends a table */
	unsigned int column; /* its place in CSV, from 1; 0 if it has none */
	enum export_type type;
	size_t offset;
	json_t *(*value)(const void *item);
	/* In place of one column: adds several for a NULL item, and otherwise their cells. */
	void (*spread)(struct table *table, const void *item, const void *whole);
	unsigned int part; /* which of an item's objects has it, where there are several */
};

#define CSV_ONLY .part = 255
#define STORED(type, of, member) EXPORT_##type, .offset = offsetof(struct of, member)

json_t *item_json(const struct export_field *fields, const void *item, unsigned int part);
/* Adds the columns for a NULL item, and otherwise its line. whole is passed on. */
void item_record(struct table *table, const struct export_field *fields, const void *item,
		 const void *whole);

/* For the layouts. */
extern const struct export_field time_fields[], count_fields[], other_fields[];
void add_count_keys(json_t *root, const struct view *view);

void comparison_records(struct table *table, const struct view *view);
/* What `compare` prints. */
json_t *comparison_json(const struct view *view);
/* What a result file holds besides its sides, of the rows that are shown. NULL for one side. */
json_t *findings_json(const struct view *view);

/* The names of the lines that are no single mitigation's. */
#define UNEXPLAINED "unexplained"
#define ALL_TOGETHER "all together"
json_t *attribution_json(const struct attribution *attribution);
void attribution_records(struct table *table, const struct view *view);

/* Go's benchmark text for benchstat, and Google Benchmark's JSON, have an entry for each round. */
void export_go(FILE *out, const struct view *view);
void export_gbench(FILE *out, const struct view *view);
/* These two have only whole numbers, and a count can end in a half. */
#define EXPORTED_OPS 2
void export_callgrind(FILE *out, const struct view *view);
void export_folded(FILE *out, const struct view *view);
/* The row's tree on that side of the view, or one without calls if none was recorded; or NULL. */
struct node *export_tree(const struct view *view, const struct view_row *row, size_t side);
/* The suite's rows in the layout of a UnixBench report; the sides of an `ab` in turn. */
void export_unixbench(FILE *out, const struct view *view);
bool unixbench_applies(const struct document *doc);
#define UNIXBENCH_NEEDS_ROWS \
	"--format unixbench needs rows of the unixbench suite, as from `syscost run unixbench`"

struct export_sample {
	double ops; /* whole, and at least 1 */
	double ns_per_op;
};

/* One for each round, or the row's time if it has none; the caller frees them. */
struct export_sample *export_samples(const struct row *row, size_t *count);
