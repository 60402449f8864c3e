/* Follows the kernel of a guest with one CPU, block by block, and writes samples to the ledger. */
#pragma once

#include "count/qemu/stacks.h"

/* Kernel instructions that QEMU runs in a line, unless one of them faults. */
struct block {
	struct block *next_used;
	uint64_t caller; /* as in struct sample_entry */
	size_t length;
	unsigned int roles;
	bool has_roles, used;
	struct instruction at[];
};

enum phase {
	PHASE_NONE,
	PHASE_OPERATION, /* counts all but timer interrupts */
	PHASE_DONE,	 /* counts nothing more */
	/* These count callbacks: in timer interrupts during the operation, and then all. */
	PHASE_DEFERRING,
	PHASE_DRAINING,
};

/* Set the first three, and leave the rest zero. */
struct follower {
	struct ledger *ledger;
	struct stacks *stacks;
	uint64_t *started; /* QEMU adds 1 as it starts each kernel instruction */

	enum phase phase;
	struct block *current, *first_used, *last_used;
	bool counting; /* the current block */
	bool in_timer;
	unsigned int seen;	     /* as in struct sample_head */
	uint64_t callback_return;    /* where the callback that is running will return, or 0 */
	uint64_t interrupted_return; /* the same, of one that the timer has interrupted */
	uint64_t last_address;	     /* of the last instruction that was counted */
	uint64_t rep_bytes;	     /* in the current block */
};

/* Before the block's first instruction. */
void follow_block(struct follower *follower, struct block *block);
void follow_rep(struct follower *follower, uint64_t bytes);
void follow_mark(struct follower *follower, enum mark mark);
void follow_byte(struct follower *follower, char byte);

/* What little of an x86_64 instruction a count has to know. QEMU has found its length. */

#define LONGEST_INSTRUCTION 15

enum kind decode_kind(const uint8_t *bytes, size_t length);
/* An enum mark, NR_MARKS for ledger_send(), or -1 for any other instruction. */
int decode_mark(const uint8_t *bytes, size_t length);
