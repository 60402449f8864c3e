#include "count/qemu/follow.h"

#include <stdlib.h>
#include <string.h>

/* These are roles of a function's first instruction alone. */
#define ROLES_OF_ENTRIES (ROLE_TIMER | ROLE_SWITCH | ROLE_THUNK)

/* Every interrupt begins by reading it. */
#define INTERRUPT_TABLE UINT64_C(0xfffffe0000000000)
#define INTERRUPT_TABLE_BYTES 4096

static bool is_rep(const struct instruction *instruction)
{
	return instruction->kind == KIND_REP_READ || instruction->kind == KIND_REP_WRITE;
}

static void use(struct follower *follower, struct block *block)
{
	if (block->used)
		return;
	block->used = true;
	block->next_used = NULL;
	*(follower->first_used ? &follower->last_used->next_used : &follower->first_used) = block;
	follower->last_used = block;
}

/* Credits the current block with as much of it as has run. */
static void leave_block(struct follower *follower)
{
	struct block *block = follower->on.current;
	const uint64_t started = *follower->started;

	*follower->started = 0;
	if (!block)
		return;
	follower->on.current = NULL;
	follower->on.from = block;
	follower->on.last = NULL;
	if (!started)
		return;

	struct instruction *last =
		&block->at[(started < block->length ? started : block->length) - 1];

	/* For each further element, QEMU enters a rep instruction again as a block of its own. */
	const bool counted = follower->on.counting &&
			     !(is_rep(block->at) && last->address == follower->on.last_address);

	if (counted) {
		last->exits++;
		follower->on.last_address = last->address;
	}
	for (const struct instruction *at = block->at; at < last; at++)
		stacks_follow(follower->stacks, at, counted);

	struct sample_node *node = stacks_follow(follower->stacks, last, counted);

	node->rep_bytes += follower->on.rep_bytes;
	follower->on.rep_bytes = 0;
	follower->on.last = last;
	for (size_t i = 0; i < follower->nr_accesses; i++) {
		follower->accesses[i].site =
			stacks_blame(follower->stacks, node, follower->accesses[i].site);
		shared_follow(&follower->shared, follower->accesses[i]);
	}
	follower->nr_accesses = 0;
}

void follow_cpu(struct follower *follower, unsigned int cpu)
{
	if (cpu == follower->cpu)
		return;
	leave_block(follower);
	SWAP(follower->on, follower->off);
	stacks_change_cpu(follower->stacks);
	follower->cpu = (unsigned char)cpu;
}

static int by_span(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct span *span = element;

	return address < span->from ? -1 : address >= span->to;
}

/* Most blocks are translated before the symbols are known. */
static unsigned int roles_of(const struct ledger *ledger, struct block *block)
{
	for (size_t i = 0; !block->has_roles && i < block->length; i++) {
		struct instruction *at = &block->at[i];
		const struct span *span = bsearch(&at->address, ledger->spans, ledger->nr_spans,
						  sizeof(*span), by_span);

		/* The thunks that the kernel makes for ITS have no name, and are only a jump. */
		at->span = span				    ? (uint32_t)(span - ledger->spans)
			   : at->kind == KIND_INDIRECT_JUMP ? ITS_SPAN
							    : NO_SPAN;
		if (span && !i)
			block->roles =
				span->roles & ROLES_COUNTED &
				(at->address == span->from ? ~0U : ~(unsigned int)ROLES_OF_ENTRIES);
	}
	block->has_roles = true;
	return block->roles;
}

static void follow_timer(struct follower *follower, const struct instruction *last,
			 unsigned int roles)
{
	/* A task that the interrupt has woken may run before it returns. */
	if (follower->on.in_timer && ((last && last->kind == KIND_IRET) || (roles & ROLE_SWITCH))) {
		follower->on.in_timer = false;
		follower->on.callback_return = follower->on.interrupted_return;
	}
	if (!follower->on.in_timer && (roles & ROLE_TIMER)) {
		follower->on.in_timer = true;
		follower->on.interrupted_return = follower->on.callback_return;
		follower->on.callback_return = 0;
	}
}

static bool is_thunk(const struct block *block)
{
	return (block->roles & ROLE_THUNK) || block->at->kind == KIND_INDIRECT_JUMP;
}

static void follow_callbacks(struct follower *follower, const struct block *from,
			     const struct instruction *last, const struct block *to)
{
	/* Tasks cannot be told apart, so a work item is counted until it first sleeps. */
	if (to->at->address == follower->on.callback_return || (to->roles & ROLE_SWITCH)) {
		follower->on.callback_return = 0;
	} else if (!follower->on.callback_return && last && (from->roles & ROLES_DISPATCHING) &&
		   !(to->roles & ROLE_TIMER) &&
		   (last->kind == KIND_INDIRECT_CALL ||
		    (last->kind == KIND_CALL && is_thunk(to)))) {
		follower->on.callback_return = last->end;
		/* Whether a tick or a thread runs it is chance. */
		follower->stacks->transfer.is_detached = follower->phase != PHASE_OPERATION;
		follower->seen |= from->roles;
	}
}

static bool is_counted(const struct follower *follower)
{
	if (follower->ledger->lone && follower->cpu != follower->first_cpu)
		return false;
	if (follower->phase == PHASE_OPERATION)
		return !follower->on.in_timer;
	if (follower->phase == PHASE_DEFERRING)
		return follower->on.in_timer && follower->on.callback_return;
	return follower->phase == PHASE_DRAINING && follower->on.callback_return;
}

void follow_block(struct follower *follower, struct block *block)
{
	leave_block(follower);

	const struct instruction *last = follower->on.last;

	follow_timer(follower, last, roles_of(follower->ledger, block));
	follow_callbacks(follower, follower->on.from, last, block);
	follower->seen |= block->roles & ~(unsigned int)ROLES_DISPATCHING;
	follower->on.current = block;
	follower->on.interrupted = false;
	follower->on.counting = is_counted(follower);
	if (!follower->on.counting)
		return;
	use(follower, block);
	if (!block->caller && last && last->kind == KIND_CALL)
		block->caller = last->address;
}

/*
 * QEMU 7.2 goes on calling back for an instruction that has ended, with what a later one accesses
 * through a helper, as xsave does, or with the frame of an interrupt.
 */
bool follow_owns(struct follower *follower, const struct instruction *instruction, uint64_t address)
{
	const struct block *block = follower->on.current;

	follower->on.interrupted |= address - INTERRUPT_TABLE < INTERRUPT_TABLE_BYTES;
	return follower->phase && block && !follower->on.interrupted &&
	       instruction + 1 == block->at + *follower->started;
}

void follow_rep(struct follower *follower, uint64_t bytes)
{
	if (follower->on.counting)
		follower->on.rep_bytes += bytes;
}

void follow_access(struct follower *follower, uint64_t site, uint64_t address, size_t size,
		   bool writes)
{
	for (size_t part; size; size -= part, address += part) {
		const size_t offset = address % LINE_BYTES;

		part = size < LINE_BYTES - offset ? size : LINE_BYTES - offset;
		follower->accesses =
			with_room(follower->accesses, follower->nr_accesses,
				  &follower->accesses_room, sizeof(*follower->accesses));
		follower->accesses[follower->nr_accesses++] =
			(struct sample_touch){ address - offset, site,
					       ~UINT64_C(0) >> (LINE_BYTES - part) << offset,
					       follower->cpu, .writes = writes };
	}
}

static bool has_room(struct ledger *ledger, size_t bytes)
{
	ledger->full |= bytes > LEDGER_ROOM - ledger->used;
	return !ledger->full;
}

static void add_entries(struct sample_head *sample, const struct block *block)
{
	uint64_t runs = 0;

	for (size_t i = 0; i < block->length; i++)
		runs += block->at[i].exits;
	for (size_t i = 0; runs; runs -= block->at[i++].exits) {
		sample->entries[sample->nr_entries++] =
			(struct sample_entry){ block->at[i].address, runs, i ? 0 : block->caller,
					       block->at[i].kind };
		sample->instructions += runs;
	}
}

static void write_sample(struct follower *follower)
{
	struct ledger *ledger = follower->ledger;
	struct sample_head *sample = (struct sample_head *)(ledger->bytes + ledger->used);
	const struct stacks *stacks = follower->stacks;
	const size_t tree_bytes = stacks->nr_nodes * sizeof(*stacks->nodes);
	const size_t tail_bytes =
		tree_bytes + follower->shared.touches.count * sizeof(struct sample_touch);
	size_t most = 0;

	for (const struct block *block = follower->first_used; block; block = block->next_used)
		most += block->length;
	if (!has_room(ledger, sizeof(*sample) + most * sizeof(struct sample_entry) + tail_bytes))
		return;
	*sample = (struct sample_head){ .nr_nodes = stacks->nr_nodes,
					.cpu = follower->cpu,
					.seen = follower->seen };
	for (const struct block *block = follower->first_used; block; block = block->next_used)
		add_entries(sample, block);

	char *tree = memcpy(sample->entries + sample->nr_entries, stacks->nodes, tree_bytes);
	struct sample_touch *touches = (struct sample_touch *)(tree + tree_bytes);

	sample->nr_touches = shared_end_turn(&follower->shared, touches);
	ledger->used = (size_t)((char *)(touches + sample->nr_touches) - ledger->bytes);
}

static void start_afresh(struct follower *follower, enum phase phase)
{
	for (struct block *block = follower->first_used; block; block = block->next_used) {
		block->used = false;
		block->caller = 0;
		for (size_t i = 0; i < block->length; i++)
			block->at[i].exits = 0;
	}
	stacks_clear(follower->stacks);
	shared_restart(&follower->shared);
	follower->on = follower->off = (struct course){ 0 };
	follower->first_used = NULL;
	follower->seen = 0;
	follower->first_cpu = follower->cpu;
	follower->phase = phase;
}

void follow_mark(struct follower *follower, enum mark mark)
{
	leave_block(follower);
	/* A mark is in user space, so whatever the kernel was doing has ended. */
	follower->on.in_timer = follower->on.counting = false;
	follower->on.callback_return = 0;
	follower->on.last = NULL;
	if (mark == MARK_END && follower->phase)
		write_sample(follower);

	if (mark == MARK_BEGIN || (mark == MARK_OPERATION && follower->phase == PHASE_OPERATION))
		start_afresh(follower, PHASE_OPERATION);
	else if (mark == MARK_BEGIN_DEFERRED || mark == MARK_END)
		start_afresh(follower, mark == MARK_END ? PHASE_NONE : PHASE_DEFERRING);
	else if (mark == MARK_DONE && follower->phase == PHASE_OPERATION)
		follower->phase = PHASE_DONE;
	else if (mark == MARK_RETURNED && follower->phase == PHASE_DEFERRING)
		follower->phase = PHASE_DRAINING;
}

void follow_byte(struct follower *follower, char byte)
{
	if (has_room(follower->ledger, 1))
		follower->ledger->bytes[follower->ledger->used++] = byte;
}
