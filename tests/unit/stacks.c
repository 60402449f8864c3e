/* The plugin's call trees, for kernels that are made up here, one instruction at a time. */
#include "unit.h"

#include "count/count.h"
#include "count/qemu/stacks.h"
#include "result/tree.h"

#include <stdlib.h>

#define TEXT 0xffffffff81000000
#define FUNCTION_BYTES 0x100

static const char *const names[] = {
	"entry",
	"a",
	"b",
	"c",
	"a.cold",
	"schedule",
	"switch_asm",
	"switch",
	"forked",
	"safe_ret",
	"__x86_indirect_thunk_rax",
	"__x86_return_thunk",
	"asm_exc_page_fault",
	"irq_entries_start",
};

static struct counted_kernel kernel = { .vmlinux_fd = -1 };
static struct stacks stacks;
static struct ledger *ledger;

static int set_up(void **state)
{
	struct error err;

	(void)state;
	stacks.ledger = ledger = xcalloc(1, sizeof(*ledger));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const uint64_t from = TEXT + FUNCTION_BYTES * i;

		symbols_add(&kernel.symbols, from, from + FUNCTION_BYTES, names[i]);
		ledger->spans[i] = (struct span){ from, from + FUNCTION_BYTES,
						  function_roles(names[i], ALL_ROLES) };
	}
	return symbols_finish(&kernel.symbols, &err);
}

static int tear_down(void **state)
{
	(void)state;
	symbols_free(&kernel.symbols);
	free(ledger);
	return 0;
}

/*
 * "a+3:c" is the fourth instruction of a, and a call. A switch also has its two tasks: "x+0:s12".
 */
static void follow(const char *word)
{
	static const char letters[] = ".cjriys";
	static const enum kind kinds[] = { KIND_PLAIN, KIND_CALL,   KIND_JUMP,	    KIND_RETURN,
					   KIND_IRET,  KIND_SYSRET, KIND_LOAD_STACK };
	AUTO_FREE char *name = xstrndup(word, strcspn(word, "+"));
	char *rest;
	const uint64_t offset = strtoull(word + strlen(name), &rest, 10);
	uint32_t span = 0;

	while (!text_is(names[span], name) && !(*name == '_' && strstr(names[span], name + 1)))
		span++;

	const uint64_t address = ledger->spans[span].from + offset;
	const struct instruction instruction = {
		address, address + 1, .span = span,
		.kind = kinds[strchr(letters, rest[1]) - letters]
	};

	if (instruction.kind == KIND_LOAD_STACK) {
		stacks.leaving_task = (uint64_t)rest[2];
		stacks.next_task = (uint64_t)rest[3];
	}
	stacks_follow(&stacks, &instruction, true);
}

/* The tree is given as "DEPTH:NAME*CALLS=INSTRUCTIONS". */
static void expect(const char *trace, const char *wanted)
{
	AUTO_WORDS words = { 0 }, nodes = { 0 };

	stacks_clear(&stacks);
	words_split(&words, trace, " ");
	for (size_t i = 0; i < words.count; i++)
		follow(words.at[i]);

	AUTO_FREE struct sample_head *sample =
		xcalloc(1, sizeof(*sample) + stacks.nr_nodes * sizeof(*stacks.nodes));

	sample->nr_nodes = stacks.nr_nodes;
	memcpy(sample->entries, stacks.nodes, stacks.nr_nodes * sizeof(*stacks.nodes));

	AUTO_JSON *count = sample_count(sample, &kernel, 1, false);

	for (size_t i = 0; i < json_array_size(json_at(count, COUNT_CALLS)); i++) {
		const json_t *node = json_array_get(json_at(count, COUNT_CALLS), i);

		words_add(&nodes, "%g:%s*%g=%g", json_number_at_index(node, 0),
			  json_string_value(json_array_get(node, 1)), json_number_at_index(node, 2),
			  json_number_at_index(node, 3));
	}

	AUTO_FREE char *got = words_join(&nodes, " ");

	assert_string_equal(got, wanted);
	assert_int_equal(count_total(count).value, words.count);
}

static void calls_nest_and_repeat(void **state)
{
	(void)state;
	expect("entry+0:c a+0:c b+0:r a+1:c b+0:r a+2:r entry+1:y entry+0:c b+0:r entry+1:y",
	       "0:entry*2=4 1:a*1=3 2:b*2=2 1:b*1=1");
}

static void a_tail_call_is_a_call_and_a_cold_part_is_none(void **state)
{
	(void)state;
	expect("entry+0:c a+0:j b+0:j c+0:r entry+1:y", "0:entry*1=2 1:a*1=1 2:b*1=1 3:c*1=1");
	expect("entry+0:c a+0:. a.cold+4:c b+0:r a.cold+5:j a+7:r entry+1:y",
	       "0:entry*1=2 1:a*1=4 2:b*1=1");
	/* Code that runs into the next label, and a call that only fills the stack of returns. */
	expect("entry+0:c a+255:. b+0:c b+9:. b+10:r entry+1:y", "0:entry*1=2 1:a*1=1 1:b*1=3");
}

static void thunks_are_leaves(void **state)
{
	(void)state;
	expect("entry+0:c _indirect+0:c _indirect+5:j _return+0:r a+0:j _return+0:c safe_ret+0:r "
	       "entry+1:y",
	       "0:entry*1=2 1:__x86_indirect_thunk_rax*1=2 1:__x86_return_thunk*1=1 1:a*1=1 "
	       "2:__x86_return_thunk*1=1 2:safe_ret*1=1");
	expect("entry+0:c a+0:j _indirect+0:c _indirect+5:r b+0:r entry+1:y",
	       "0:entry*1=2 1:a*1=1 2:__x86_indirect_thunk_rax*1=2 2:b*1=1");
}

static void an_interrupt_stands_apart_and_a_fault_does_not(void **state)
{
	(void)state;
	expect("entry+0:c irq_entries_start+16:j c+0:i a+0:r irq_entries_start+24:j c+0:i "
	       "entry+1:y",
	       "0:entry*1=2 1:a*1=1 0:irq_entries_start*2=2 1:c*2=2");
	expect("entry+0:c a+0:. asm_exc_page_fault+0:c b+0:r asm_exc_page_fault+1:i a+0:. a+1:r "
	       "entry+1:y",
	       "0:entry*1=2 1:a*1=3 2:asm_exc_page_fault*1=2 3:b*1=1");
}

#define SWITCH(tasks) "schedule+0:c switch_asm+0:s" tasks " switch_asm+1:j switch+0:r "

static void each_task_has_its_stack(void **state)
{
	(void)state;
	/* The second slept before the sample began. */
	expect("entry+0:c a+0:c " SWITCH("12") "schedule+1:r b+1:c c+0:r b+2:c " SWITCH(
		       "21") "schedule+1:r a+1:r entry+1:y",
	       "0:entry*1=2 1:a*1=2 2:schedule*1=2 3:switch_asm*1=2 4:switch*1=1 "
	       "0:b*0=2 1:schedule*1=2 2:switch_asm*1=2 3:switch*1=1 1:c*1=1");
	/* A new task has the address of one that has ended. */
	expect("entry+0:c " SWITCH("12") "forked+0:c " SWITCH(
		       "21") "schedule+1:r entry+1:c " SWITCH("12") "forked+0:i",
	       "0:entry*1=2 1:schedule*2=3 2:switch_asm*2=4 3:switch*2=2 "
	       "0:forked*2=2 1:schedule*1=1 2:switch_asm*1=2 3:switch*1=1");
}

UNIT("stacks")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_nest_and_repeat),
		cmocka_unit_test(a_tail_call_is_a_call_and_a_cold_part_is_none),
		cmocka_unit_test(thunks_are_leaves),
		cmocka_unit_test(an_interrupt_stands_apart_and_a_fault_does_not),
		cmocka_unit_test(each_task_has_its_stack),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
