#pragma once

#include "util/json.h"

/* An index is an object that keeps, under each key, a set of members in order of arrival. */
void index_add(json_t *index, const char *key, const char *member);
/* "a, b, c and 7 more" */
char *index_list(json_t *members);

/* Takes the index, and adds "BEFOREa and b: key", or just the key where it has all members. */
void index_sentences(struct words *sentences, json_t *index, size_t nr_all, const char *before);
