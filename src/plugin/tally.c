#include "plugin/tally.h"

static bool is_rep(const struct instruction *instruction)
{
	return instruction->kind == KIND_REP_READ || instruction->kind == KIND_REP_WRITE;
}

static void use(struct tally *tally, struct block *block)
{
	if (block->used)
		return;
	block->used = true;
	block->next_used = NULL;
	*(tally->first_used ? &tally->last_used->next_used : &tally->first_used) = block;
	tally->last_used = block;
}

/* Credits the current block with as much of it as has run. Gives the last instruction of that. */
static const struct instruction *leave_block(struct tally *tally)
{
	struct block *block = tally->current;
	const uint64_t started = *tally->started;

	*tally->started = 0;
	tally->current = NULL;
	if (!block || !started)
		return NULL;

	struct instruction *last =
		&block->at[(started < block->length ? started : block->length) - 1];

	/* For each further element, QEMU enters a rep instruction again as a block of its own. */
	if (tally->counting && !(is_rep(block->at) && last->address == tally->last_address)) {
		last->exits++;
		tally->last_address = last->address;
	}
	return last;
}

static unsigned int roles_of(const struct ledger *ledger, struct block *block)
{
	for (size_t i = 0; !block->has_roles && i < ledger->nr_spans; i++)
		if (block->at->address >= ledger->spans[i].from &&
		    block->at->address < ledger->spans[i].to)
			block->roles |= ledger->spans[i].roles;
	block->has_roles = true;
	return block->roles;
}

static void follow_timer(struct tally *tally, const struct instruction *last, unsigned int roles)
{
	/* A task that the interrupt has woken may run before it returns. */
	if (tally->in_timer && ((last && last->kind == KIND_IRET) || (roles & ROLE_SWITCH))) {
		tally->in_timer = false;
		tally->callback_return = tally->interrupted_return;
	}
	if (!tally->in_timer && (roles & ROLE_TIMER)) {
		tally->in_timer = true;
		tally->interrupted_return = tally->callback_return;
		tally->callback_return = 0;
	}
}

/* Those that the kernel makes for ITS have no name, and are nothing but the jump. */
static bool is_thunk(const struct block *block)
{
	return (block->roles & ROLE_THUNK) || block->at->kind == KIND_INDIRECT_JUMP;
}

static void follow_callbacks(struct tally *tally, const struct block *from,
			     const struct instruction *last, const struct block *to)
{
	/* Tasks cannot be told apart, so a work item is counted until it first sleeps. */
	if (to->at->address == tally->callback_return || (to->roles & ROLE_SWITCH)) {
		tally->callback_return = 0;
	} else if (!tally->callback_return && last && (from->roles & ROLES_DISPATCHING) &&
		   !(to->roles & ROLE_TIMER) &&
		   (last->kind == KIND_INDIRECT_CALL ||
		    (last->kind == KIND_CALL && is_thunk(to)))) {
		tally->callback_return = from->end;
		tally->seen |= from->roles;
	}
}

static bool is_counted(const struct tally *tally)
{
	if (tally->phase == PHASE_OPERATION)
		return !tally->in_timer;
	if (tally->phase == PHASE_DEFERRING)
		return tally->in_timer && tally->callback_return;
	return tally->phase == PHASE_DRAINING && tally->callback_return;
}

void tally_block(struct tally *tally, struct block *block)
{
	const struct block *from = tally->current;
	const struct instruction *last = leave_block(tally);

	follow_timer(tally, last, roles_of(tally->ledger, block));
	follow_callbacks(tally, from, last, block);
	tally->seen |= block->roles & ~(unsigned int)ROLES_DISPATCHING;
	tally->current = block;
	tally->counting = is_counted(tally);
	if (!tally->counting)
		return;
	use(tally, block);
	if (!block->caller && last && last->kind == KIND_CALL)
		block->caller = last->address;
}

void tally_rep(struct tally *tally, uint64_t bytes)
{
	if (tally->counting)
		tally->rep_bytes += bytes;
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
			(struct entry){ block->at[i].address, runs, i ? 0 : block->caller,
					block->at[i].kind };
		sample->instructions += runs;
	}
}

static void write_sample(const struct tally *tally)
{
	struct ledger *ledger = tally->ledger;
	struct sample_head *sample = (struct sample_head *)(ledger->bytes + ledger->used);
	size_t most = 0;

	for (const struct block *block = tally->first_used; block; block = block->next_used)
		most += block->length;
	if (!has_room(ledger, sizeof(*sample) + most * sizeof(struct entry)))
		return;
	*sample = (struct sample_head){ .rep_bytes = tally->rep_bytes, .seen = tally->seen };
	for (const struct block *block = tally->first_used; block; block = block->next_used)
		add_entries(sample, block);
	ledger->used += sizeof(*sample) + sample->nr_entries * sizeof(struct entry);
}

static void start_afresh(struct tally *tally, enum phase phase)
{
	for (struct block *block = tally->first_used; block; block = block->next_used) {
		block->used = false;
		block->caller = 0;
		for (size_t i = 0; i < block->length; i++)
			block->at[i].exits = 0;
	}
	*tally = (struct tally){ .ledger = tally->ledger,
				 .started = tally->started,
				 .phase = phase };
}

void tally_mark(struct tally *tally, enum mark mark)
{
	leave_block(tally);
	/* A mark is in user space, so whatever the kernel was doing has ended. */
	tally->in_timer = tally->counting = false;
	tally->callback_return = 0;
	if (mark == MARK_END && tally->phase)
		write_sample(tally);

	if (mark == MARK_BEGIN || (mark == MARK_OPERATION && tally->phase == PHASE_OPERATION))
		start_afresh(tally, PHASE_OPERATION);
	else if (mark == MARK_BEGIN_DEFERRED || mark == MARK_END)
		start_afresh(tally, mark == MARK_END ? PHASE_NONE : PHASE_DEFERRING);
	else if (mark == MARK_DONE && tally->phase == PHASE_OPERATION)
		tally->phase = PHASE_DONE;
	else if (mark == MARK_RETURNED && tally->phase == PHASE_DEFERRING)
		tally->phase = PHASE_DRAINING;
}

void tally_byte(struct tally *tally, char byte)
{
	if (has_room(tally->ledger, 1))
		tally->ledger->bytes[tally->ledger->used++] = byte;
}
