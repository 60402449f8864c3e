#include "count/qemu/shared.h"

#include <stdlib.h>

#define FIRST_ROOM 1024
#define PAGE_OF(address) ((address) & ~UINT64_C(4095))

/* They go into the low bits of a line's address. */
enum {
	OF_SECOND_CPU = 1,
	WRITES = 2,
	IS_CAUSE = 4,
	IS_STACK = 8, /* of a whole page */
};

struct line_entry {
	uint64_t key[2]; /* the first is 0 in a free one */
	uint64_t bytes, writer;
};

/* That entry, or the free one in its place. */
static struct line_entry *place_of(const struct line_table *table, uint64_t first, uint64_t second)
{
	size_t at = (first + 31 * second) * UINT64_C(0x9e3779b97f4a7c15) >> 32;

	for (;; at++) {
		struct line_entry *entry = &table->at[at & (table->room - 1)];

		if (!entry->key[0] || (entry->key[0] == first && entry->key[1] == second))
			return entry;
	}
}

static void empty(struct line_table *table)
{
	free(table->at);
	*table = (struct line_table){ 0 };
}

static void grow(struct line_table *table)
{
	struct line_table larger = { .count = table->count, .room = 4 * table->room ?: FIRST_ROOM };

	larger.at = calloc(larger.room, sizeof(*larger.at));
	if (!larger.at)
		abort();
	for (size_t i = 0; i < table->room; i++)
		if (table->at[i].key[0])
			*place_of(&larger, table->at[i].key[0], table->at[i].key[1]) = table->at[i];
	free(table->at);
	*table = larger;
}

static struct line_entry *entry_for(struct line_table *table, uint64_t first, uint64_t second)
{
	if (2 * table->count >= table->room)
		grow(table);

	struct line_entry *entry = place_of(table, first, second);

	if (!entry->key[0]) {
		*entry = (struct line_entry){ .key = { first, second } };
		table->count++;
	}
	return entry;
}

static const struct line_entry *find(const struct line_table *table, uint64_t first,
				     uint64_t second)
{
	const struct line_entry *entry = table->room ? place_of(table, first, second) : NULL;

	return entry && entry->key[0] ? entry : NULL;
}

void shared_restart(struct shared *shared)
{
	empty(&shared->written);
	empty(&shared->touches);
	empty(&shared->sites);
}

static void add_touch(struct shared *shared, const struct sample_touch *access,
		      const struct line_entry *cause)
{
	const uint64_t key = access->line | access->cpu | (access->writes ? WRITES : 0);

	if (!find(&shared->touches, key, access->site) &&
	    entry_for(&shared->sites, access->site, 0)->bytes++ >= MOST_LINES_OF_A_SITE)
		return;
	entry_for(&shared->touches, key, access->site)->bytes |= access->bytes;
	entry_for(&shared->touches, cause->key[0] | WRITES | IS_CAUSE, cause->writer)->bytes |=
		cause->bytes;
}

void shared_follow(struct shared *shared, struct sample_touch access)
{
	const uint64_t own = access.line | access.cpu;
	const struct line_entry *before = find(&shared->earlier, own ^ OF_SECOND_CPU, 0),
				*meanwhile = find(&shared->written, own ^ OF_SECOND_CPU, 0);

	if (before)
		add_touch(shared, &access, before);
	if (meanwhile)
		add_touch(shared, &access, meanwhile);
	if (!access.writes)
		return;

	struct line_entry *entry = entry_for(&shared->written, own, 0);

	entry->writer = entry->writer ?: access.site;
	entry->bytes |= access.bytes;
}

void shared_note_stack(struct shared *shared, uint64_t address)
{
	entry_for(&shared->written, PAGE_OF(address) | IS_STACK, 0);
}

static bool is_of_stack(const struct shared *shared, uint64_t address)
{
	return find(&shared->written, PAGE_OF(address) | IS_STACK, 0) ||
	       find(&shared->earlier, PAGE_OF(address) | IS_STACK, 0);
}

size_t shared_end_turn(struct shared *shared, struct sample_touch *touches)
{
	size_t count = 0;

	for (size_t i = 0; i < shared->touches.room; i++) {
		const struct line_entry *entry = &shared->touches.at[i];
		const uint64_t key = entry->key[0];

		if (key && !is_of_stack(shared, key))
			touches[count++] =
				(struct sample_touch){ key - key % LINE_BYTES, entry->key[1],
						       entry->bytes,	       key & OF_SECOND_CPU,
						       key & WRITES,	       key & IS_CAUSE };
	}
	empty(&shared->earlier);
	shared->earlier = shared->written;
	shared->written = (struct line_table){ 0 };
	shared_restart(shared);
	return count;
}

void shared_free(struct shared *shared)
{
	empty(&shared->earlier);
	shared_restart(shared);
}
