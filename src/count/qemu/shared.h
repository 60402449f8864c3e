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
/* Copies the turn's touches, and makes it the last. */
void shared_end_turn(struct shared *shared, struct sample_touch *touches);
void shared_free(struct shared *shared);
