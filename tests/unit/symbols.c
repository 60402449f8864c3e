/* Kernel addresses, and the names that counts and profiles give them. */
#include "unit.h"

#include "host/landmarks.h"
#include "worker/agent/agent.h"

#include <string.h>

#define TEXT 0xffffffff81000000
#define MODULES 0xffffffffc0000000

static struct symbols parsed(void)
{
	char text[] = "0000000000000000 A fixed_percpu_data\r\n"
		      "ffffffff81000000 T _text\r\n"
		      "ffffffff81000000 T __entry_text_start\r\n"
		      "ffffffff81000000 T entry_SYSCALL_64\r\n"
		      "\r\n"
		      "ffffffff81000200 t __do_sys_getpid\r\n"
		      "ffffffff81000200 T __ia32_sys_getpid\r\n"
		      "ffffffff81000200 T __x64_sys_getpid\r\n"
		      "ffffffff81000100 t lookup.constprop.0.isra.0\r\n"
		      "ffffffff81000300 W do_syscall_64\r\n"
		      "ffffffff81000400 t lookup.cold\r\n"
		      "ffffffff81000500 T _etext\r\n"
		      "ffffffff81000600 D jiffies\r\n"
		      "ffffffffc0000000 t xfs_read\t[xfs]\r\n"
		      "ffffffffc0100000 t bpf_prog_1234\t[bpf]\r\n";
	struct symbols symbols = { 0 };
	struct error err;

	assert_int_equal(symbols_parse(&symbols, text, &err), 0);
	return symbols;
}

static const char *name_at(const struct symbols *symbols, uint64_t address)
{
	const struct symbol *symbol = symbols_find(symbols, address);

	return symbol ? symbol->name : "";
}

static void each_address_has_one_plain_name(void **state)
{
	struct symbols symbols = parsed();

	(void)state;
	assert_string_equal(name_at(&symbols, TEXT - 1), "");
	assert_string_equal(name_at(&symbols, TEXT + 0xff), "entry_SYSCALL_64");
	assert_string_equal(name_at(&symbols, TEXT + 0x100), "lookup");
	assert_string_equal(name_at(&symbols, TEXT + 0x210), "__x64_sys_getpid");
	assert_string_equal(name_at(&symbols, TEXT + 0x4ff), "lookup");
	assert_string_equal(name_at(&symbols, TEXT + 0x500), "");
	assert_string_equal(name_at(&symbols, TEXT + 0x600), "");
	assert_string_equal(name_at(&symbols, MODULES + 0x20), "xfs_read");
	assert_string_equal(name_at(&symbols, MODULES + 0x4000), "");
	assert_string_equal(name_at(&symbols, MODULES + 0x100010), "");
	symbols_free(&symbols);
}

static void no_alias_hides_a_function_that_syscost_looks_for(void **state)
{
	char text[] = "ffffffff81000000 T __x86_indirect_thunk_array\n"
		      "ffffffff81000000 T __x86_indirect_thunk_rax\n"
		      "ffffffff81000000 T __pi___x86_indirect_thunk_rax\n"
		      "ffffffff81000100 T __pi_memcpy\n"
		      "ffffffff81000200 T a_longer_name_that_a_later_kernel_adds\n"
		      "ffffffff81000200 t rcu_do_batch.llvm.1234\n"
		      "ffffffff81000200 T z\n"
		      "ffffffff81000300 T _etext\n";
	struct symbols symbols = { 0 };
	struct error err;

	(void)state;
	assert_int_equal(symbols_parse(&symbols, text, &err), 0);
	assert_int_equal(function_roles(name_at(&symbols, TEXT), ALL_ROLES), ROLE_THUNK);
	assert_string_equal(name_at(&symbols, TEXT + 0x100), "memcpy");
	assert_string_equal(name_at(&symbols, TEXT + 0x200), "rcu_do_batch");
	symbols_free(&symbols);
}

static void a_list_without_addresses_says_why(void **state)
{
	char hidden[] = "0000000000000000 T _text\n0000000000000000 t lookup\n";
	char stub[] = "ffffffffffffffff B The real System.map is in another package\n";
	struct symbols symbols = { 0 };
	struct error err;

	(void)state;
	assert_int_equal(symbols_parse(&symbols, hidden, &err), -1);
	assert_non_null(strstr(err.text, "kptr_restrict"));
	assert_int_equal(symbols_parse(&symbols, stub, &err), -1);
	assert_non_null(strstr(err.text, "no kernel function"));
	symbols_free(&symbols);
}

static void expect_names(const char *event, const char *wanted)
{
	static const uint64_t offsets[] = { 0x310, 0x110, 0x310, 0x320, 0x410, 0x310, 0x550 };
	json_t *reply = json_pack("{ss s[] s{}}", "event", event, "addresses", "samples");
	json_t *expected = json_loads(wanted, 0, NULL);
	struct symbols symbols = parsed();

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++)
		json_array_append_new(json_at(reply, "addresses"),
				      json_integer((json_int_t)(TEXT + offsets[i])));
	name_samples(&symbols, reply);
	assert_true(json_equal(json_at(reply, "samples"), expected));
	assert_null(json_at(reply, "addresses"));
	json_decref(expected);
	json_decref(reply);
	symbols_free(&symbols);
}

static void a_clock_cannot_see_behind_masked_interrupts(void **state)
{
	(void)state;
	expect_names("cycles", "{\"lookup\": 2, \"do_syscall_64\": 4, \"[generated code]\": 1}");
	expect_names("cpu-clock", "{\"lookup\": 2, \"do_syscall_64\": 1, \"[generated code]\": 1, "
				  "\"[interrupts off, until do_syscall_64]\": 3}");
}

static void a_static_variable_keeps_its_name_under_either_compiler(void **state)
{
	static const char *const wanted[] = { "init_task", "calls", "vfs_stat.calls",
					      "vfs_stat.lock", "table" };
	char text[] = "ffffffff81000000 T start\n"
		      "ffffffff81000100 D init_task\n"
		      "ffffffff81000200 b calls.0\n"
		      "ffffffff81000300 b vfs_stat.calls\n"
		      "ffffffff81000400 d vfs_stat.lock.llvm.77\n"
		      "ffffffff81000500 d table.llvm.1234\n";
	struct symbols variables = { 0 }, symbols = { .variables = &variables };
	struct error err;

	(void)state;
	assert_int_equal(symbols_parse(&symbols, text, &err), 0);
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		assert_string_equal(name_at(&variables, TEXT + 0x100 * (i + 1)), wanted[i]);
	symbols_free(&symbols);
	symbols_free(&variables);
}

UNIT("symbols")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_address_has_one_plain_name),
		cmocka_unit_test(no_alias_hides_a_function_that_syscost_looks_for),
		cmocka_unit_test(a_static_variable_keeps_its_name_under_either_compiler),
		cmocka_unit_test(a_list_without_addresses_says_why),
		cmocka_unit_test(a_clock_cannot_see_behind_masked_interrupts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
