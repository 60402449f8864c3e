/* Jansson, with look-ups that tolerate absent keys and values that tolerate the unknown. */
#pragma once

#include "util/words.h"

#include <jansson.h>

#define AUTO_JSON AUTO(json_decref_at) json_t

static inline void json_decref_at(json_t *const *value)
{
	json_decref(*value);
}

/* Paths have dots: "cpu.name". Absent, null or of another type gives NULL, NAN or false. */
json_t *json_at(const json_t *root, const char *path);
const char *json_text_at(const json_t *root, const char *path);
double json_number_at(const json_t *root, const char *path);
/* 0 if there is none. */
double json_number_at_index(const json_t *array, size_t index);
bool json_true_at(const json_t *root, const char *path);
/* Adds the strings of an array, each once. */
void json_words_at(const json_t *root, const char *path, struct words *words);
/* The same with repeats. */
void json_argv_at(const json_t *root, const char *path, struct words *words);

/* The object under that very key, which is added if it is absent. */
json_t *json_member(json_t *object, const char *key);

/* NULL gives null; bytes that are not UTF-8 become '?'. */
json_t *json_text(const char *text);
/* NAN and infinity give null, and a whole number has no decimal point. */
json_t *json_number(double value);
/* 0 stands for "not known", and gives null. */
json_t *json_size(size_t count);
json_t *json_words(const struct words *words);

void json_set_text(json_t *object, const char *key, const char *text);
void json_set_number(json_t *object, const char *key, double value);

/* Indented, with a final newline. */
void json_print(FILE *out, const json_t *root);
/* Likewise, but each list that starts with a number stays on one line. */
void json_print_dense(FILE *out, const json_t *root);

/* Numbers by name, in a JSON object: {"do_syscall_64": 31}. A name that it lacks has 0. */

double totals_at(const json_t *totals, const char *name);
double totals_sum(json_t *totals);
void totals_add(json_t *totals, const char *name, double amount);
void totals_merge(json_t *totals, json_t *more);
/* Adds the names, the largest in size first. */
void totals_names(struct words *names, json_t *totals);

/* An index is an object that keeps, under each key, a set of members in order of arrival. */
void index_add(json_t *index, const char *key, const char *member);
/* "a, b, c and 7 more" */
char *index_list(json_t *members);

/* Takes the index, and adds "BEFOREa and b: key", or just the key where it has all members. */
void index_sentences(struct words *sentences, json_t *index, size_t nr_all, const char *before);
