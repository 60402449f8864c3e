/* Typed, bounded reads of a JSON object's fields. Absent and null fields give "not known". */
#pragma once

#include "result/store.h"
#include "util/notices.h"

/* After the first mistake, which is the one reported, reads give "not known". */
struct reader {
	struct error *err;
	bool failed;
	struct outline *outline; /* if the tree is one */
};

struct range {
	double min, max;
};

PRINTF(2) void reader_fail(struct reader *reader, const char *format, ...);
/* Puts a place before the message, if there has been a mistake. */
PRINTF(2) void reader_locate(struct reader *reader, const char *format, ...);

/* The value, still its parent's, if it has the type. */
json_t *read_typed(struct reader *reader, const json_t *object, const char *key, json_type type);
/* A new reference to an object. */
json_t *read_object(struct reader *reader, const json_t *object, const char *key);
char *read_text(struct reader *reader, const json_t *object, const char *key);
bool read_flag(struct reader *reader, const json_t *object, const char *key);
double read_number(struct reader *reader, const json_t *object, const char *key,
		   struct range range);
/* A whole number from 1 up; 0 is "not known". */
unsigned int read_count(struct reader *reader, const json_t *object, const char *key);
void read_notices(struct reader *reader, const json_t *object, struct notices *notices);

/* For a value that must be there. */
double need_number(struct reader *reader, const json_t *value, const char *name,
		   struct range range);
