/* The plugin's reading of instructions, and its following of a kernel that is made up here. */
#include "unit.h"

#include "count/count.h"
#include "count/qemu/follow.h"

#include <stdlib.h>

#define KIND_OF(bytes) decode_kind((const uint8_t *)(bytes), sizeof(bytes) - 1)
#define MARK_OF(bytes) decode_mark((const uint8_t *)(bytes), sizeof(bytes) - 1)

static void instructions_are_told_apart(void **state)
{
	(void)state;
	assert_int_equal(KIND_OF("\xf0\x48\x0f\xb1\x17"), KIND_LOCKED); /* lock cmpxchg */
	assert_int_equal(KIND_OF("\x65\xf0\xff\x00"), KIND_LOCKED);	/* lock incl %gs:(%rax) */
	assert_int_equal(KIND_OF("\x48\x87\x07"), KIND_LOCKED);		/* xchg %rax,(%rdi) */
	assert_int_equal(KIND_OF("\x48\x87\xc7"), KIND_PLAIN);		/* xchg %rax,%rdi */
	assert_int_equal(KIND_OF("\x3e\xff\x00"), KIND_PLAIN);		/* a LOCK patched out */
	assert_int_equal(KIND_OF("\x0f\x22\xdc"), KIND_CR3_WRITE);
	assert_int_equal(KIND_OF("\x41\x0f\x22\xde"), KIND_CR3_WRITE); /* from %r14 */
	assert_int_equal(KIND_OF("\x0f\x20\xdc"), KIND_PLAIN);	       /* a read */
	assert_int_equal(KIND_OF("\x0f\x22\xe0"), KIND_PLAIN);	       /* CR4 */
	assert_int_equal(KIND_OF("\x0f\x01\x38"), KIND_INVALIDATION);
	assert_int_equal(KIND_OF("\x66\x0f\x38\x82\x01"), KIND_INVALIDATION);
	assert_int_equal(KIND_OF("\x0f\x01\xf8"), KIND_PLAIN); /* swapgs */
	assert_int_equal(KIND_OF("\x0f\x30"), KIND_MSR);
	assert_int_equal(KIND_OF("\x3e\x0f\x32"), KIND_MSR);
	assert_int_equal(KIND_OF("\x0f\x31"), KIND_PLAIN); /* rdtsc */
	assert_int_equal(KIND_OF("\x0f\x00\x2d\x01\x02\x03\x04"), KIND_VERW);
	assert_int_equal(KIND_OF("\x0f\xae\xe8"), KIND_FENCE);
	assert_int_equal(KIND_OF("\x0f\xae\xf8"), KIND_FENCE);
	assert_int_equal(KIND_OF("\x48\x0f\xae\x2f"), KIND_PLAIN);     /* xrstor */
	assert_int_equal(KIND_OF("\xf3\x48\x0f\xae\xe8"), KIND_PLAIN); /* incssp */
	assert_int_equal(KIND_OF("\x41\xff\xd3"), KIND_INDIRECT_CALL);
	assert_int_equal(KIND_OF("\x3e\xff\xe0"), KIND_INDIRECT_JUMP);
	assert_int_equal(KIND_OF("\xff\x37"), KIND_PLAIN); /* push */
	assert_int_equal(KIND_OF("\x2e\xe8\x01\x02\x03\x04"), KIND_CALL);
	assert_int_equal(KIND_OF("\x48\xcf"), KIND_IRET);
	assert_int_equal(KIND_OF("\x48\x0f\x07"), KIND_SYSRET);
	assert_int_equal(KIND_OF("\xf3\xc3"), KIND_RETURN);
	assert_int_equal(KIND_OF("\x2e\xe9\x01\x02\x03\x04"), KIND_JUMP);
	assert_int_equal(KIND_OF("\x48\x89\xa7\x01\x02\x03\x04"), KIND_SAVE_STACK);
	assert_int_equal(KIND_OF("\x4c\x89\xa7\x01\x02\x03\x04"), KIND_PLAIN); /* %r12 */
	assert_int_equal(KIND_OF("\x48\x8b\xa6\x01\x02\x03\x04"), KIND_LOAD_STACK);
	assert_int_equal(KIND_OF("\xf3\x48\xa5"), KIND_REP_WRITE);
	assert_int_equal(KIND_OF("\xf2\xae"), KIND_REP_READ);
	assert_int_equal(KIND_OF("\x48\xa5"), KIND_PLAIN);
	assert_int_equal(KIND_OF("\x66\x90"), KIND_NOP);
	assert_int_equal(KIND_OF("\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00"), KIND_NOP);
	assert_int_equal(KIND_OF("\xf3\x90"), KIND_PLAIN); /* pause */
	assert_int_equal(KIND_OF(""), KIND_PLAIN);

	assert_int_equal(MARK_OF("\x0f\x1f\x80\x02\x70\x05\x5c"), MARK_BEGIN);
	assert_int_equal(MARK_OF("\x0f\x1f\x80\x00\x00\x00\x00"), -1);
	assert_int_equal(MARK_OF("\x8a\x80\x06\x70\x05\x5c"), NR_MARKS);
}

#define TEXT 0xffffffff81000000
enum {
	ENTRY = 0,
	WORK = 0x100,
	TIMER = 0x200,
	RCU = 0x300,
	CALLBACK = 0x400,
	THUNK = 0x500
};

static struct follower follower;
static struct counted_kernel kernel = { .vmlinux_fd = -1 };
static struct block *blocks[16];
static size_t nr_blocks;

static int set_up(void **state)
{
	static uint64_t started;
	static struct stacks stacks;
	char map[] = "ffffffff81000000 T entry\nffffffff81000100 t work.isra.0\n"
		     "ffffffff81000200 T timer\nffffffff81000300 t rcu\n"
		     "ffffffff81000400 t callback\nffffffff81000500 T __x86_indirect_thunk_rax\n"
		     "ffffffff81000600 T _etext\n";
	struct error err;

	(void)state;
	follower = (struct follower){ .ledger = xcalloc(1, sizeof(struct ledger) + (1 << 20)),
				      .stacks = &stacks,
				      .started = &started };
	stacks.ledger = follower.ledger;
	if (symbols_parse(&kernel.symbols, map, &err))
		return -1;
	for (const struct symbol *at = kernel.symbols.at;
	     at < kernel.symbols.at + kernel.symbols.count; at++)
		follower.ledger->spans[follower.ledger->nr_spans++] =
			(struct span){ at->from, at->to, function_roles(at->name, ALL_ROLES) };
	follower.ledger->spans[TIMER >> 8].roles = ROLE_TIMER | ROLE_INTERRUPT;
	follower.ledger->spans[RCU >> 8].roles = ROLE_RUNS_RCU;
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	while (nr_blocks)
		free(blocks[--nr_blocks]);
	free(follower.ledger);
	free(follower.accesses);
	shared_free(&follower.shared);
	symbols_free(&kernel.symbols);
	return 0;
}

/* Of instructions one byte long, plain but for the last. */
static struct block *block(uint64_t offset, size_t length, enum kind last)
{
	struct block *made = xcalloc(1, sizeof(*made) + length * sizeof(*made->at));

	made->length = length;
	for (size_t i = 0; i < length; i++)
		made->at[i] = (struct instruction){ TEXT + offset + i, TEXT + offset + i + 1,
						    .kind = KIND_PLAIN };
	made->at[length - 1].kind = last;
	return blocks[nr_blocks++] = made;
}

static void run_part(struct block *which, size_t instructions)
{
	follow_block(&follower, which);
	*follower.started += instructions;
}

static void run(struct block *which)
{
	run_part(which, which->length);
}

/* Compares the typical sample's part at that key. */
static void expect(const char *key, const char *wanted)
{
	json_t *count = sample_count(samples_typical(follower.ledger), &kernel, 1, false);
	char *text = json_dumps(json_at(count, key), JSON_COMPACT | JSON_ENCODE_ANY);

	assert_string_equal(text, wanted);
	free(text);
	json_decref(count);
}

static void a_block_counts_as_far_as_it_ran(void **state)
{
	struct block *entry = block(ENTRY, 3, KIND_CALL), *work = block(WORK, 10, KIND_LOCKED);

	(void)state;
	follow_mark(&follower, MARK_BEGIN);
	run(entry);
	run_part(work, 4);
	run(work);
	follow_mark(&follower, MARK_END);
	expect("functions", "{\"entry\":3,\"work\":14}");
	expect("events.locked", "1");
	expect("callers", "{\"work\":\"entry\"}");
	assert_true(sample_fits(samples_typical(follower.ledger), &kernel.symbols));
	kernel.symbols.at[1].from--;
	kernel.symbols.at[0].to--;
	assert_false(sample_fits(samples_typical(follower.ledger), &kernel.symbols));
}

static void a_rep_is_one_instruction_even_if_interrupted(void **state)
{
	struct block *first = block(WORK, 3, KIND_REP_WRITE),
		     *again = block(WORK + 2, 1, KIND_REP_WRITE);
	struct block *timer = block(TIMER, 50, KIND_IRET);

	(void)state;
	follow_mark(&follower, MARK_BEGIN);
	for (int i = 0; i < 16; i++) {
		run(i % 8 ? again : first);
		follow_rep(&follower, 8);
		if (i == 3) {
			run(timer);
			follow_rep(&follower, 1000);
		}
	}
	follow_mark(&follower, MARK_END);
	expect("functions", "{\"work\":6}");
	expect("events.rep_bytes", "128");
}

static void an_instruction_that_has_ended_owns_no_access(void **state)
{
	struct block *copy = block(WORK, 3, KIND_REP_WRITE), *next = block(WORK + 3, 2, KIND_PLAIN);
	const struct instruction *rep = &copy->at[2];

	(void)state;
	follow_mark(&follower, MARK_BEGIN);
	run(copy);
	assert_true(follow_owns(&follower, rep, TEXT));
	assert_false(follow_owns(&follower, rep - 1, TEXT));
	assert_false(follow_owns(&follower, rep, 0xfffffe0000000ec0)); /* the timer's gate */
	assert_false(follow_owns(&follower, rep, TEXT));
	run(copy);
	assert_true(follow_owns(&follower, rep, TEXT));
	run(next);
	assert_false(follow_owns(&follower, rep, TEXT));
	follow_mark(&follower, MARK_END);
}

static void only_callbacks_are_deferred_work(void **state)
{
	struct block *work = block(WORK, 10, KIND_PLAIN), *timer = block(TIMER, 50, KIND_PLAIN);
	struct block *rcu = block(RCU, 7, KIND_CALL), *back = block(RCU + 7, 9, KIND_IRET);
	struct block *thunk = block(THUNK, 2, KIND_RETURN),
		     *callback = block(CALLBACK, 20, KIND_RETURN);
	struct block *const interrupt[] = { timer, rcu, thunk, callback, back };

	(void)state;
	for (enum mark begin = MARK_BEGIN; begin <= MARK_BEGIN_DEFERRED; begin++) {
		follower.ledger->used = 0;
		follow_mark(&follower, begin);
		for (int half = 0; half < (begin == MARK_BEGIN ? 1 : 2); half++) {
			run(work);
			for (size_t i = 0; i < ARRAY_SIZE(interrupt); i++)
				run(interrupt[i]);
			run(work);
			follow_mark(&follower, MARK_RETURNED);
		}
		follow_mark(&follower, MARK_END);
		expect("functions", begin == MARK_BEGIN
					    ? "{\"work\":20}"
					    : "{\"__x86_indirect_thunk_rax\":4,\"callback\":40}");
	}
	expect("events.thunks", "2");
	expect("calls", "[[0,\"__x86_indirect_thunk_rax\",2,4],[0,\"callback\",2,40]]");
	assert_int_equal(samples_typical(follower.ledger)->seen,
			 ROLE_TIMER | ROLE_RUNS_RCU | ROLE_THUNK);
}

static void a_dispatcher_is_seen_only_if_it_calls_back(void **state)
{
	(void)state;
	follow_mark(&follower, MARK_BEGIN_DEFERRED);
	run(block(TIMER, 5, KIND_PLAIN));
	run(block(RCU, 7, KIND_CALL));
	run(block(CALLBACK, 20, KIND_IRET));
	follow_mark(&follower, MARK_END);
	expect("instructions", "0");
	assert_int_equal(samples_typical(follower.ledger)->seen, ROLE_TIMER);
}

static void another_process_marks_its_last_operation(void **state)
{
	struct block *asking = block(ENTRY, 100, KIND_PLAIN), *work = block(WORK, 10, KIND_PLAIN);

	(void)state;
	follow_mark(&follower, MARK_BEGIN);
	for (int i = 0; i < 2; i++) {
		run(asking);
		follow_mark(&follower, MARK_OPERATION);
		run(work);
	}
	follow_mark(&follower, MARK_DONE);
	run(asking);
	follow_mark(&follower, MARK_END);
	expect("functions", "{\"work\":10}");
}

static void the_median_of_undisturbed_samples_is_taken(void **state)
{
	static const size_t lengths[] = { 9, 3, 5, 1, 1, 1, 1 };
	struct block *work = block(WORK, 10, KIND_PLAIN), *timer = block(TIMER, 5, KIND_IRET);

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		follow_mark(&follower, MARK_BEGIN);
		run_part(work, lengths[i]);
		if (lengths[i] == 1)
			run(timer);
		follow_mark(&follower, MARK_END);
	}
	expect("instructions", "5");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT("plugin")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(instructions_are_told_apart),
		TEST(a_block_counts_as_far_as_it_ran),
		TEST(a_rep_is_one_instruction_even_if_interrupted),
		TEST(an_instruction_that_has_ended_owns_no_access),
		TEST(only_callbacks_are_deferred_work),
		TEST(a_dispatcher_is_seen_only_if_it_calls_back),
		TEST(another_process_marks_its_last_operation),
		TEST(the_median_of_undisturbed_samples_is_taken),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
