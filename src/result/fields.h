/* The fields of a result and of a row: one table each, for reading, writing, copying and CSV. */
#pragma once

#include "result/reader.h"
#include "result/result.h"

enum field_type {
	TYPE_DERIVED, /* a function of the rest, which is written and never read */
	TYPE_TEXT,
	TYPE_FLAG,
	TYPE_NUMBER,
	TYPE_SIZE,
	TYPE_OBJECT,
};

enum field_use {
	USE_KEPT = 1 << 0,     /* repeated runs, merged, take it from the first */
	USE_CSV = 1 << 1,      /* a column, in the order of the table */
	USE_CSV_ONLY = 3 << 1, /* and no key */
	USE_CSV_LATE = 1 << 3, /* after all columns of the first release, which keep their places */
};

struct field {
	const char *key; /* NULL ends a table */
	size_t offset;
	enum field_type type;
	unsigned int use;
	struct range range;
	double (*number)(const struct row *row);
	json_t *(*value)(const struct result *result, const struct row *row);
};

/* All but a row's name, copies, status and rounds, a result's rows, and the notices. */
extern const struct field row_fields[], result_fields[];

/* A record is a row or a result, as the table is. */
void fields_read(struct reader *reader, const struct field *fields, const json_t *object,
		 void *record);
void fields_write(json_t *object, const struct field *fields, const struct result *result,
		  const void *record);
void fields_copy_kept(const struct field *fields, void *to, const void *from);
void fields_free(const struct field *fields, void *record);

/* By the first part of a path. NULL if there is none. */
const struct field *field_named(const struct field *fields, const char *path);
/* These give a new reference. The path is that of a stored field, or leads into one. */
json_t *field_json(const struct field *field, const struct result *result, const void *record);
json_t *fields_at(const struct field *fields, const void *record, const char *path);

/* An operation takes between a picosecond and a day. */
#define OP_NS_MIN 1e-3
#define OP_NS_MAX 1e14
