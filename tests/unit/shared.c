/* Shared lines, from the accesses of two CPUs in a kernel that is made up here. */
#include "unit.h"

#include "count/count.h"
#include "count/qemu/follow.h"
#include "result/shared.h"

#define TEXT 0xffffffff81000000
#define DATA 0xffffffff82000000
#define HEAP 0xffff888000000000
#define TURNS 9

enum function {
	FIRST = 0,
	SECOND = 0x100,
	LOCK = 0x200,
	TIMER = 0x300,
};

static struct follower follower;
static struct counted_kernel kernel;
static struct block **blocks;
static size_t nr_blocks;

static int set_up(void **state)
{
	static uint64_t started;
	static struct stacks stacks;
	char map[] =
		"ffffffff81000000 T first\nffffffff81000100 T second\nffffffff81000200 T "
		"_raw_spin_lock\n"
		"ffffffff81000300 T asm_sysvec_apic_timer_interrupt\nffffffff81000400 T _etext\n"
		"ffffffff82000000 B counter\nffffffff82000008 b setting.0\nffffffff82000040 D "
		"init_task\n";
	struct error err;

	(void)state;
	follower = (struct follower){ xcalloc(1, sizeof(struct ledger) + (1 << 20)), &stacks,
				      .started = &started };
	stacks.ledger = follower.ledger;
	kernel =
		(struct counted_kernel){ .symbols.variables = &kernel.variables, .vmlinux_fd = -1 };
	if (symbols_parse(&kernel.symbols, map, &err))
		return -1;
	for (const struct symbol *at = kernel.symbols.at;
	     at < kernel.symbols.at + kernel.symbols.count; at++)
		follower.ledger->spans[follower.ledger->nr_spans++] =
			(struct span){ at->from, at->to, function_roles(at->name, ALL_ROLES) };
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	while (nr_blocks)
		free(blocks[--nr_blocks]);
	free(blocks);
	blocks = NULL;
	free(follower.ledger);
	free(follower.accesses);
	shared_free(&follower.shared);
	symbols_free(&kernel.symbols);
	symbols_free(&kernel.variables);
	return 0;
}

/* Runs one instruction, which uses eight bytes unless the address is 0. */
static void run(uint64_t offset, enum kind kind, uint64_t address, bool writes)
{
	struct block *block = xcalloc(1, sizeof(*block) + sizeof(*block->at));

	block->length = 1;
	*block->at = (struct instruction){ TEXT + offset, TEXT + offset + 1, .kind = kind };
	follow_block(&follower, *PUSH(blocks, nr_blocks) = block);
	++*follower.started;
	if (address && follower.on.counting)
		follow_access(&follower, TEXT + offset, address, 8, writes);
}

static void writes(enum function function, uint64_t address)
{
	run(function, KIND_JUMP, address, true);
}

static void reads(enum function function, uint64_t address)
{
	run(function, KIND_JUMP, address, false);
}

/* Compares these keys of each item that is always there. */
static void expect(void (*operation)(unsigned int turn), const char *keys, const char *wanted)
{
	AUTO_JSON *found = json_array();
	AUTO_WORDS names = { 0 };

	follower.ledger->used = 0;
	for (unsigned int turn = 0; turn < TURNS; turn++) {
		follow_cpu(&follower, turn % 2);
		follow_mark(&follower, MARK_BEGIN);
		operation(turn);
		follow_mark(&follower, MARK_END);
	}

	AUTO_JSON *shared = samples_shared(follower.ledger, &kernel);

	words_split(&names, keys, " ");
	json_array_append(found, json_at(shared, "lines"));
	for (size_t i = 0; i < shared_nr_steady(shared) * names.count; i++)
		json_array_append(found, json_object_get(shared_item_at(shared, i / names.count),
							 names.at[i % names.count]));

	AUTO_FREE char *text = json_dumps(found, JSON_COMPACT);

	for (char *at = text; (at = strchr(at, '"'));)
		*at = '\'';
	assert_string_equal(text, wanted);
}

static void keeps_apart(unsigned int turn)
{
	writes(FIRST, HEAP + (uint64_t)LINE_BYTES * (turn % 2));
	reads(FIRST, DATA);
	if (turn == 3 || turn == 4)
		writes(SECOND, HEAP + 4096);
	run(TIMER, KIND_IRET, DATA, true);
}

static void own_data_reads_stray_turns_and_ticks_are_no_sharing(void **state)
{
	(void)state;
	expect(keeps_apart, "writers", "[0]");
}

static void takes_lock(unsigned int turn)
{
	(void)turn;
	run(FIRST + 7, KIND_CALL, 0, false);
	run(LOCK, KIND_RETURN, DATA, true);
	run(FIRST + 8, KIND_JUMP, 0, false);
	reads(SECOND, DATA + 8);
}

static void a_lock_is_its_callers_and_a_neighbour_is_no_bystander(void **state)
{
	(void)state;
	expect(takes_lock, "data writers bystanders neighbours places",
	       "[1,'counter',['first'],[],['setting'],{'first':-2130706425}]");
	symbols_free(&kernel.variables);
	expect(takes_lock, "data static bystanders neighbours", "[1,null,true,[],['second']]");
}

static void writes_two_variables(unsigned int turn)
{
	(void)turn;
	writes(FIRST, DATA);
	writes(SECOND, DATA + 8);
	writes(FIRST, DATA + 3UL * LINE_BYTES - 4);
}

static void lines_are_counted_once_and_variables_named_apart(void **state)
{
	(void)state;
	expect(writes_two_variables, "data writers lines",
	       "[3,'counter',['first'],1,'setting',['second'],0,'init_task+124',['first'],2]");
}

static void stands_by(unsigned int turn)
{
	(void)turn;
	writes(FIRST, HEAP);
	reads(FIRST, HEAP + 8);
	reads(SECOND, HEAP + 16);
}

static void writes_own_half(unsigned int turn)
{
	writes(FIRST, HEAP + (uint64_t)32 * (turn % 2));
}

static void a_bystander_touches_only_other_bytes(void **state)
{
	(void)state;
	expect(stands_by, "true_sharing writers bystanders bystander_bytes",
	       "[1,true,['first'],['second'],[8,8]]");
	expect(writes_own_half, "true_sharing writers bystanders", "[1,false,['first'],['first']]");
}

static void hands_over(unsigned int turn)
{
	(turn % 2 ? reads : writes)(turn % 2 ? SECOND : FIRST,
				    HEAP + (uint64_t)LINE_BYTES * (turn / 2));
}

static void interrupts_other(unsigned int turn)
{
	writes(FIRST, HEAP + (uint64_t)LINE_BYTES * turn);
	follow_cpu(&follower, !(turn % 2));
	reads(SECOND, HEAP + (uint64_t)LINE_BYTES * turn);
	follow_cpu(&follower, turn % 2);
}

static void the_tasks_may_differ_and_the_address_may_change(void **state)
{
	(void)state;
	expect(hands_over, "writers readers", "[1,['first'],['second']]");
	expect(interrupts_other, "writers readers", "[1,['first'],['second']]");
	assert_int_equal(samples_typical(follower.ledger)->instructions, 2);
}

/* Only the sleeper makes calls on that page. */
static void wakes_other(unsigned int turn)
{
	writes(FIRST, HEAP + 128);
	writes(SECOND, HEAP + 4096);
	if (turn % 2)
		shared_note_stack(&follower.shared, HEAP + 4088);
}

static void a_stack_is_not_shared_but_the_next_page_is(void **state)
{
	(void)state;
	expect(wakes_other, "writers", "[1,['second']]");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT("shared")
{
	const struct CMUnitTest tests[] = {
		TEST(own_data_reads_stray_turns_and_ticks_are_no_sharing),
		TEST(a_lock_is_its_callers_and_a_neighbour_is_no_bystander),
		TEST(lines_are_counted_once_and_variables_named_apart),
		TEST(a_bystander_touches_only_other_bytes),
		TEST(a_stack_is_not_shared_but_the_next_page_is),
		TEST(the_tasks_may_differ_and_the_address_may_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
