#include "count/qemu/stacks.h"

#include <stdlib.h>
#include <string.h>

#define NONE SIZE_MAX

void *with_room(void *array, size_t count, size_t *room, size_t size)
{
	if (count < *room)
		return array;
	*room = 2 * *room + 16;

	void *larger = realloc(array, *room * size);

	if (!larger)
		abort();
	return larger;
}

static uint32_t new_node(struct stacks *stacks, uint32_t parent, uint32_t span, uint64_t site)
{
	stacks->nodes = with_room(stacks->nodes, stacks->nr_nodes, &stacks->nodes_room,
				  sizeof(*stacks->nodes));
	stacks->nodes[stacks->nr_nodes] =
		(struct sample_node){ .parent = parent, .span = span, .site = site };
	return (uint32_t)stacks->nr_nodes++;
}

static uint32_t child_of(struct stacks *stacks, uint32_t parent, uint32_t span, uint64_t site)
{
	uint32_t at = stacks->nodes[parent].first_child;

	site = parent ? site : 0;
	while (at && (stacks->nodes[at].span != span || stacks->nodes[at].site != site))
		at = stacks->nodes[at].next_sibling;
	if (at)
		return at;
	at = new_node(stacks, parent, span, site);
	stacks->nodes[at].next_sibling = stacks->nodes[parent].first_child;
	stacks->nodes[parent].first_child = at;
	return at;
}

void stacks_clear(struct stacks *stacks)
{
	stacks->nr_nodes = stacks->nr_sleeping = stacks->switch_depth = stacks->running.depth = 0;
	stacks->running.is_partial = false;
	stacks->transfer = stacks->parked.transfer = (struct transfer){ 0 };
	stacks->parked.switch_depth = stacks->parked.running.depth = 0;
	stacks->parked.running.is_partial = false;
	new_node(stacks, 0, NO_SPAN, 0);
}

static unsigned int roles_at(const struct stacks *stacks, const struct instruction *to)
{
	return to->span == ITS_SPAN  ? ROLE_ITS | ROLE_THUNK
	       : to->span == NO_SPAN ? 0
				     : stacks->ledger->spans[to->span].roles;
}

static bool is_start(const struct stacks *stacks, const struct instruction *to)
{
	return to->span < MAX_SPANS && stacks->ledger->spans[to->span].from == to->address;
}

static uint32_t top_node(const struct stacks *stacks)
{
	return stacks->running.depth ? stacks->running.at[stacks->running.depth - 1].node : 0;
}

static bool is_on_top(const struct stacks *stacks, const struct instruction *to)
{
	return stacks->running.depth && stacks->nodes[top_node(stacks)].span == to->span;
}

static uint32_t caller_node(const struct stacks *stacks)
{
	return stacks->transfer.is_detached ? 0 : top_node(stacks);
}

/* A stack that overflows loses its top, and finds itself again at a return. */
static void push(struct stacks *stacks, struct frame frame, bool counted)
{
	struct stack *stack = &stacks->running;

	stack->depth -= stack->depth == MOST_FRAMES;
	stack->at[stack->depth++] = frame;
	stacks->nodes[frame.node].calls += counted;
}

/* The depth of the innermost frame that no jump has made, or else that of the outermost. */
static size_t depth_of_call(const struct stack *stack)
{
	size_t depth = stack->depth;

	while (depth > 1 && !stack->at[depth - 1].returns_to && !stack->at[depth - 1].is_interrupt)
		depth--;
	return depth;
}

/* Goes back to a function that has jumped away, as to its cold part. False if it is none. */
static bool jump_back(struct stacks *stacks, const struct instruction *to)
{
	struct stack *stack = &stacks->running;

	for (size_t depth = stack->depth; depth && depth >= depth_of_call(stack); depth--) {
		if (stacks->nodes[stack->at[depth - 1].node].span == to->span) {
			stack->depth = depth;
			return true;
		}
	}
	return false;
}

/* A function that is jumped to counts as called. One that the last runs into stands beside it. */
static void jump(struct stacks *stacks, const struct instruction *to, bool counted)
{
	const struct transfer *from = &stacks->transfer;
	struct stack *stack = &stacks->running;

	if (jump_back(stacks, to))
		return;
	if (stack->depth && from->next == to->address && from->by != KIND_JUMP && !from->thunk) {
		struct frame frame = stack->at[--stack->depth];
		const struct sample_node *last = &stacks->nodes[frame.node];

		frame.node = child_of(stacks, last->parent, to->span, last->site);
		push(stacks, frame, counted);
		return;
	}
	push(stacks,
	     (struct frame){ .node = child_of(stacks, top_node(stacks), to->span, from->site) },
	     counted);
}

static size_t frame_returning_to(const struct stack *stack, uint64_t address)
{
	for (size_t i = stack->depth; i-- && !stack->at[i].is_interrupt;)
		if (stack->at[i].returns_to == address)
			return i;
	return NONE;
}

/* The callers of a task that slept when the sample began show only as it returns to them. */
static void discover_caller(struct stacks *stacks, const struct instruction *to)
{
	struct stack *stack = &stacks->running;
	const uint32_t node = new_node(stacks, 0, to->span, 0);

	if (stack->depth && stack->is_partial) {
		stacks->nodes[stack->at->node].parent = node;
		stacks->nodes[stack->at->node].site = to->address - 1;
	}
	stack->depth = 0;
	stack->is_partial = true;
	push(stacks, (struct frame){ .node = node }, false);
}

static void copy_stack(struct stack *to, const struct stack *from)
{
	memcpy(to, from, offsetof(struct stack, at) + from->depth * sizeof(*from->at));
}

void stacks_change_cpu(struct stacks *stacks)
{
	struct parked *parked = &stacks->parked;
	struct stack running;

	copy_stack(&running, &stacks->running);
	copy_stack(&stacks->running, &parked->running);
	copy_stack(&parked->running, &running);
	SWAP(stacks->transfer, parked->transfer);
	SWAP(stacks->switch_depth, parked->switch_depth);
	SWAP(stacks->leaving_task, parked->leaving_task);
	SWAP(stacks->next_task, parked->next_task);
}

static struct stack *stack_of(struct stacks *stacks, uint64_t task)
{
	for (size_t i = 0; i < stacks->nr_sleeping; i++)
		if (stacks->sleeping[i].task == task)
			return &stacks->sleeping[i];
	stacks->sleeping = with_room(stacks->sleeping, stacks->nr_sleeping, &stacks->sleeping_room,
				     sizeof(*stacks->sleeping));
	stacks->sleeping[stacks->nr_sleeping] = (struct stack){ .task = task };
	return &stacks->sleeping[stacks->nr_sleeping++];
}

/* The switch belongs to the task that leaves. A new task may have the address of a dead one. */
static void switch_tasks(struct stacks *stacks, const struct instruction *to)
{
	struct stack *stack = &stacks->running;

	stack->task = stacks->leaving_task;
	stack->depth = stacks->switch_depth - 1;
	stacks->switch_depth = 0;
	copy_stack(stack_of(stacks, stack->task), stack);
	copy_stack(stack, stack_of(stacks, stacks->next_task));
	if (is_start(stacks, to)) {
		stack->depth = 0;
		stack->is_partial = false;
	} else if (!stack->depth) {
		discover_caller(stacks, to);
	}
}

static void come_back(struct stacks *stacks, const struct instruction *to)
{
	struct stack *stack = &stacks->running;
	const size_t frame = frame_returning_to(stack, to->address);

	if (frame == NONE && jump_back(stacks, to))
		return;
	if (stacks->switch_depth && (frame == NONE || frame < stacks->switch_depth))
		switch_tasks(stacks, to);
	else if (frame != NONE)
		stack->depth = frame;
	else if (!is_start(stacks, to) && depth_of_call(stack) <= 1)
		discover_caller(stacks, to);
}

static void arrive(struct stacks *stacks, const struct instruction *to, bool counted)
{
	const struct transfer *from = &stacks->transfer;
	const bool calls = from->by == KIND_CALL || from->by == KIND_INDIRECT_CALL;

	/* A call within a function fills the CPU's stack of returns, or clears its history. */
	if (calls && (is_start(stacks, to) || !is_on_top(stacks, to))) {
		const uint32_t node = child_of(stacks, caller_node(stacks), to->span, from->site);

		push(stacks, (struct frame){ .node = node, .returns_to = from->next }, counted);
		return;
	}
	if (from->by == KIND_RETURN || (!calls && from->thunk && !from->is_indirect))
		come_back(stacks, to);
	jump(stacks, to, counted);
}

static bool enters_kernel(const struct stacks *stacks, const struct instruction *to)
{
	const unsigned int roles = roles_at(stacks, to);

	return roles & ROLE_STUBS
		       ? !is_on_top(stacks, to)
		       : (roles & (ROLE_INTERRUPT | ROLE_EXCEPTION)) && is_start(stacks, to);
}

/* An interrupt is not the doing of what it interrupts, as a fault is. */
static void interrupt(struct stacks *stacks, const struct instruction *to, bool counted)
{
	const uint32_t parent = roles_at(stacks, to) & ROLE_EXCEPTION ? top_node(stacks) : 0;
	const uint32_t node = child_of(stacks, parent, to->span, stacks->transfer.site);

	push(stacks, (struct frame){ node, .is_interrupt = true, .suspended = stacks->transfer },
	     counted);
}

static void leave_kernel(struct stacks *stacks, enum kind by)
{
	struct stack *stack = &stacks->running;

	stacks->transfer = (struct transfer){ 0 };
	while (stack->depth) {
		const struct frame *frame = &stack->at[--stack->depth];

		if (frame->is_interrupt && by == KIND_IRET) {
			stacks->transfer = frame->suspended;
			break;
		}
	}
	stack->is_partial &= stack->depth > 0;
}

/* A thunk is a leaf under the function that uses it. So is what it calls to hide its return. */
static uint32_t pass_thunk(struct stacks *stacks, const struct instruction *to, bool counted)
{
	struct transfer *transfer = &stacks->transfer;

	if (!transfer->thunk || transfer->is_leaving ||
	    stacks->nodes[transfer->thunk].span != to->span) {
		transfer->thunk = child_of(stacks, caller_node(stacks), to->span, transfer->site);
		stacks->nodes[transfer->thunk].calls += counted;
	}
	transfer->is_indirect |= !!(roles_at(stacks, to) & ROLE_THUNK);
	transfer->is_leaving = to->kind == KIND_RETURN || to->kind == KIND_INDIRECT_JUMP;
	return transfer->thunk;
}

static uint32_t find_node(struct stacks *stacks, const struct instruction *to, bool counted)
{
	const struct transfer *from = &stacks->transfer;

	if (enters_kernel(stacks, to))
		interrupt(stacks, to, counted);
	else if ((roles_at(stacks, to) & ROLES_OF_THUNKS) || (from->thunk && !from->is_leaving))
		return pass_thunk(stacks, to, counted);
	else if (from->by != KIND_PLAIN || from->thunk || !is_on_top(stacks, to))
		arrive(stacks, to, counted);

	const uint32_t node = top_node(stacks);

	stacks->transfer =
		(struct transfer){ .by = to->kind, .site = to->address, .next = to->end };
	if (to->kind == KIND_LOAD_STACK)
		stacks->switch_depth = depth_of_call(&stacks->running);
	if (to->kind == KIND_IRET || to->kind == KIND_SYSRET)
		leave_kernel(stacks, to->kind);
	return node;
}

struct sample_node *stacks_follow(struct stacks *stacks, const struct instruction *instruction,
				  bool counted)
{
	const uint32_t node = find_node(stacks, instruction, counted);

	stacks->nodes[node].runs[instruction->kind] += counted;
	return &stacks->nodes[node];
}

uint64_t stacks_blame(const struct stacks *stacks, const struct sample_node *node, uint64_t address)
{
	for (; node->span < MAX_SPANS && node->site &&
	       (stacks->ledger->spans[node->span].roles & ROLE_HELPER);
	     node = &stacks->nodes[node->parent])
		address = node->site;
	return address;
}
