/* Pieces that the reports of runs and of comparisons share. Strings are new. */
#pragma once

#include "report/table.h"
#include "result/result.h"

/* The banners in a few words, or NULL. */
const char *banner_tag(bool partial, bool emulated);

/* "pipe/throughput x4" for four copies, and "pipe/throughput t4" for four threads. */
char *row_title(const char *name, struct tasks tasks);
/* "with close" for a syscall/NAME row that times more than NAME, else NULL. */
char *row_partners(const struct row *row);

/* Explains those titles, if any row has threads. */
void note_threads(struct words *notes, const struct result *result);
/* Says how many rounds were measured again, if any were. */
void note_repeats(struct words *notes, const struct result *result);
/* Prints it unless it has no rows, and empties it. Gives whether any has been printed by now. */
bool print_table_if_any(FILE *out, struct table *table, bool after_another, enum format format);
/* Prints each as a note, then empties the list. In text, an empty line comes first. */
void print_notes(FILE *out, struct words *notes, enum format format);
/* In text, an empty line follows them. */
void print_banners(FILE *out, bool partial, bool emulated, enum format format);
/* Likewise; it prints nothing if all rows are shown. */
void print_left_out(FILE *out, size_t nr_shown, size_t nr_all, enum format format);
#define LEFT_OUT "Left out: %zu of %zu rows."

/* An index is an object that keeps, under each key, a set of members in order of arrival. */
void index_add(json_t *index, const char *key, const char *member);
/* "a, b, c and 7 more" */
char *index_list(json_t *members);

/* Takes the index, and adds "BEFOREa and b: key", or just the key where it has all members. */
void index_sentences(struct words *sentences, json_t *index, size_t nr_all, const char *before);
