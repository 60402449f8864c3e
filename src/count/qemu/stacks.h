/*
 * Keeps a stack of functions for each task, and the tree that all stacks of a sample make. A plugin
 * cannot read registers, so it goes by where each call, jump and return leads.
 */
#pragma once

#include "count/qemu/ledger.h"

#define MOST_FRAMES 128

#define SWAP(a, b)                                \
	do {                                      \
		const __typeof__(a) first_ = (a); \
		(a) = (b);                        \
		(b) = first_;                     \
	} while (0)

struct instruction {
	uint64_t address, end;
	uint64_t exits; /* how often in this sample its block ran just this far */
	uint32_t span;
	enum kind kind;
};

/* How the last instruction outside a thunk passed control on. Thunks and interrupts suspend it. */
struct transfer {
	enum kind by;
	uint64_t site, next; /* where that instruction starts and ends */
	uint32_t thunk;	     /* the node of the one that is running, or 0 */
	bool is_leaving;     /* that has made its jump or return */
	bool is_indirect;    /* it does not stand for a return */
	bool is_detached;    /* what it calls goes under the root */
};

struct frame {
	uint32_t node;
	uint64_t returns_to; /* 0 unless it was called */
	bool is_interrupt;
	struct transfer suspended; /* by an interrupt */
};

struct stack {
	uint64_t task;
	size_t depth;
	bool is_partial; /* its task entered the kernel before the sample began */
	struct frame at[MOST_FRAMES];
};

/* Set the ledger, leave the rest zero, and call stacks_clear(). */
struct stacks {
	const struct ledger *ledger;
	uint64_t leaving_task, next_task; /* the addresses used by the two steps of a switch */

	struct sample_node *nodes;
	size_t nr_nodes, nodes_room;
	struct stack running, *sleeping;
	size_t nr_sleeping, sleeping_room;
	struct transfer transfer;
	size_t switch_depth; /* of the call that is switching tasks, or 0 */

	/* The same, of a second CPU while the first is running. */
	struct parked {
		struct stack running;
		struct transfer transfer;
		size_t switch_depth;
		uint64_t leaving_task, next_task;
	} parked;
};

/* Forgets the tree and all stacks. */
void stacks_clear(struct stacks *stacks);
/* Follows an instruction that has run, and gives its node. Only a counted one adds to that. */
struct sample_node *stacks_follow(struct stacks *stacks, const struct instruction *instruction,
				  bool counted);
void stacks_change_cpu(struct stacks *stacks);
/* Who is to blame for what an instruction of that node does: it, or the call of its helpers. */
uint64_t stacks_blame(const struct stacks *stacks, const struct sample_node *node,
		      uint64_t address);

/* Makes room for one more element, or aborts. */
void *with_room(void *array, size_t count, size_t *room, size_t size);
