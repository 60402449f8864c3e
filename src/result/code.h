/*
 * A result's "code": what is known of the kernel functions that its rows ran. It is kept as its
 * JSON:
 *
 *	{"sizes": {"vfs_write": 1040, ...}, "names": ["vfs_write", "fs/read_write.c", ...],
 *	 "places": [outer, function, file, line, ...]}
 *
 * A place is a line of a function. If that was inlined, outer is the place that it was called from,
 * and otherwise 0. Places count from 1, and names from 0. A count refers to them:
 *
 *	"lines": [place, instructions, ...], "sites": [place, callee, calls, instructions, ...]
 *
 * Lines leave out no-ops. A site's instructions include all that the callee calls.
 */
#pragma once

#include "result/counts.h"

#define PLACE_WIDTH 4
#define MOST_INLINED 64

struct place {
	const char *function, *file;
	unsigned int line;
};

/* An entry of a count's lines or sites. */
struct spot {
	struct place *chain; /* from the function that has a symbol to the innermost inlined one */
	size_t length;
	const char *callee; /* of a site */
	double calls, instructions;
};

struct spots {
	struct spot *at;
	size_t count;
};

#define AUTO_SPOTS AUTO(spots_free) struct spots

/* Fills the chain as a spot has it, and gives its length. That is 0 for place 0. */
size_t place_chain(struct place chain[MOST_INLINED], const json_t *names, const json_t *places,
		   size_t place);
/* They borrow the texts of the code. There are none without debug information. */
struct spots spots_of(const json_t *code, const json_t *count);
void spots_free(struct spots *spots);

void code_check(struct reader *reader, const json_t *code);
void code_check_count(struct reader *reader, const json_t *code, const json_t *count);
