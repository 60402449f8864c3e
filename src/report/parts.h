/* Pieces that the reports of runs and of comparisons share. Strings are new. */
#pragma once

#include "report/table.h"
#include "result/result.h"

/* The sentences that must go with these figures wherever they are shown. */
void add_notices(struct words *notices, bool partial, bool emulated);
/* The same in a few words, or NULL. */
const char *notice_tag(bool partial, bool emulated);

/* "pipe/throughput x4" for four copies. */
char *row_title(const char *name, unsigned int copies);
/* "with close" for a syscall/NAME row that times more than NAME, else NULL. */
char *row_partners(const struct row *row);

/* Prints each as a note, then empties the list. In text, an empty line comes first. */
void print_notes(FILE *out, struct words *notes, enum format format);
/* In text, an empty line follows them. */
void print_notices(FILE *out, bool partial, bool emulated, enum format format);
/* The result's file system if it bears on any row, else NULL. */
const json_t *relevant_filesystem(const struct result *result);

/* An index is an object that keeps, under each key, a set of members in order of arrival. */
void index_add(json_t *index, const char *key, const char *member);
/* "a, b, c and 7 more" */
char *index_list(json_t *members);
