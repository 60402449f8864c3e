/* Finds the cache lines that one CPU writes and the other then touches, while they take turns. */
#pragma once

#include "count/qemu/ledger.h"

/* A hash table. */
struct line_table {
	struct line_entry *at;
	size_t count, room;
};

/* Start from zero. Lines go by their virtual address, since the kernel seldom uses two for one. */
struct shared {
	struct line_table earlier, written; /* in the last turn, and in this one */
	struct line_table touches, sites;
};

/* Forgets this turn. */
void shared_restart(struct shared *shared);
/* Of an access whose bytes lie in one line. */
void shared_follow(struct shared *shared, struct sample_touch access);
/*
 * That page is a stack, and is left out. A waker reaches into the stack of the task that it wakes,
 * but no third task does, and any patch changes which functions use that line.
 */
void shared_note_stack(struct shared *shared, uint64_t address);
/* Copies the turn's touches, and makes it the last. Returns how many. */
size_t shared_end_turn(struct shared *shared, struct sample_touch *touches);
void shared_free(struct shared *shared);
