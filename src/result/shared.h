/*
 * A count's "shared": the kernel's cache lines that move between two CPUs whose tasks take turns at
 * the row. It is kept as its JSON:
 *
 *	{"lines": 1, "low": 1, "high": 1, "boots": 2, "own_objects": true, "at": [...], "sometimes":
 *[]}
 *
 * "at" has the items that were there in every boot, and "sometimes" the others. An item is one
 * variable, or else all the lines that have the same writers:
 *
 *	{"data": "init_ipc_ns+704", "static": true, "symbol": "init_ipc_ns", "offset": 704,
 *	 "alignment": 32, "lines": 1, "true_sharing": true, "writers": ["do_msgsnd"], "readers": [],
 *	 "bystanders": [], "bystander_bytes": [0, 0], "passers": [], "neighbours": [],
 *	 "places": {"do_msgsnd": "ipc/msg.c:939"}}
 *
 * Passers are bystanders that were not always there. Neighbours are other variables on the line.
 * While measuring, a place is an address.
 */
#pragma once

#include "result/reader.h"

#define COUNT_SHARED "shared"

/* Items of one row. A workload has a few hundred. */
#define MOST_SHARED 4096

#define SHARED_AT "at"
#define SHARED_SOMETIMES "sometimes"

#define SHARED_WRITERS "writers"
#define SHARED_READERS "readers"
#define SHARED_BYSTANDERS "bystanders"
#define SHARED_BYTES "bystander_bytes"
#define SHARED_PASSERS "passers"
#define SHARED_NEIGHBOURS "neighbours"
#define SHARED_PLACES "places"

/* First those that are always there, and NULL after the last. */
json_t *shared_item_at(const json_t *shared, size_t index);
size_t shared_nr_steady(const json_t *shared);

#define for_each_shared(item, shared) \
	for (struct {                 \
		     size_t index;    \
		     json_t *at;      \
	     }(item) = { 0 };         \
	     ((item).at = shared_item_at(shared, (item).index)); (item).index++)

/* A new one, without functions or a name. */
json_t *shared_item(bool is_static);
void shared_name(json_t *item, const char *symbol, uint64_t offset, uint64_t alignment);
/* Gives an item the functions of another. */
void shared_absorb(json_t *known, const json_t *item);
/* Takes an item of one sample, which adds a line unless it is the second on its own. */
void shared_add(json_t *items, json_t *item, bool adds_line);

enum likeness {
	SOME_WRITER = 1,
	SAME_OFFSET = 2, /* in one variable */
	ALL_WRITERS = 4,
};

/* The signs that two items are the same data, or 0. None of them is an address. */
unsigned int shared_likeness(const json_t *item, const json_t *other);
/* A new string: its data, or else "heap, written by f". */
char *shared_title(const json_t *item);

enum merging {
	OF_TURNS, /* most have to have an item, and a stray one is dropped */
	OF_TASKS, /* either may */
	OF_BOOTS, /* all have to */
};

/* From an array of them, or NULL if that is empty. */
json_t *shared_merge(const json_t *all, enum merging merging);
/* shared may be NULL. */
void shared_check(struct reader *reader, const json_t *shared);

/* Sets of names, as sorted arrays. */
void names_add(json_t *names, const char *name);
bool names_have(const json_t *names, const char *name);
bool names_overlap(const json_t *names, const json_t *others);
