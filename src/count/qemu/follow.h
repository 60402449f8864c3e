/* Follows a kernel on one CPU or two, block by block, and writes samples to the ledger. */
#pragma once

#include "count/qemu/shared.h"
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

/* How far one CPU has come. */
struct course {
	struct block *current;
	const struct block *from;	/* the one before, once that is left */
	const struct instruction *last; /* of that, to run; or NULL */
	bool counting;			/* the current block */
	bool interrupted;		/* likewise */
	bool in_timer;
	uint64_t callback_return;    /* where the callback that is running will return, or 0 */
	uint64_t interrupted_return; /* the same, of one that the timer has interrupted */
	uint64_t last_address;	     /* of the last instruction that was counted */
	uint64_t rep_bytes;	     /* in the current block */
};

/* Set the first three, and leave the rest zero. QEMU runs one CPU at a time. */
struct follower {
	struct ledger *ledger;
	struct stacks *stacks;
	uint64_t *started; /* QEMU adds 1 as it starts each kernel instruction */

	enum phase phase;
	unsigned char cpu, first_cpu; /* that is running, and that began the sample */
	struct course on, off;	      /* of the first of those, and of the other CPU */
	struct block *first_used, *last_used;
	unsigned int seen; /* as in struct sample_head */

	struct shared shared;
	/* Of the current block, whose callers are known once it is left. */
	struct sample_touch *accesses;
	size_t nr_accesses, accesses_room;
};

/* Before any of the following, if that is of another CPU than the last. */
void follow_cpu(struct follower *follower, unsigned int cpu);
/* Before the block's first instruction. */
void follow_block(struct follower *follower, struct block *block);
/* Whether an access that QEMU reports is really that instruction's. Ask for every one. */
bool follow_owns(struct follower *follower, const struct instruction *instruction,
		 uint64_t address);
void follow_rep(struct follower *follower, uint64_t bytes);
void follow_access(struct follower *follower, uint64_t site, uint64_t address, size_t size,
		   bool writes);
void follow_mark(struct follower *follower, enum mark mark);
void follow_byte(struct follower *follower, char byte);

/* 0 or 1, in a callback that may read registers. */
unsigned int cpu_by_registers(void);

/* What little of an x86_64 instruction a count has to know. QEMU has found its length. */

#define LONGEST_INSTRUCTION 15

enum kind decode_kind(const uint8_t *bytes, size_t length);
/* An enum mark, NR_MARKS for ledger_send(), or -1 for any other instruction. */
int decode_mark(const uint8_t *bytes, size_t length);
