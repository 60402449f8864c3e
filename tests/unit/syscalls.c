#include "util/syscalls.h"

#include "unit.h"
#include "worker/registry.h"

static bool is_call(const char *name)
{
	for (size_t number = 0; number < syscall_limit(); number++)
		if (syscall_name(number) && !strcmp(syscall_name(number), name))
			return true;
	return false;
}

static void numbers_have_their_names(void **state)
{
	(void)state;
	assert_string_equal(syscall_name(0), "read");
	assert_string_equal(syscall_name(334), "rseq");
	assert_string_equal(syscall_name(462), "mseal");
	assert_null(syscall_name(400));
	assert_null(syscall_name(syscall_limit()));
}

static void only_real_calls_without_a_benchmark_are_excused(void **state)
{
	(void)state;
	for (size_t number = 0; number < syscall_limit(); number++) {
		const char *name = syscall_name(number);
		const struct omission *omission = name ? syscall_omission(name) : NULL;
		struct words calls = { 0 };

		if (!omission)
			continue;
		if (registry_covering(name))
			fail_msg("%s has a benchmark: remove it from src/util/syscalls.c", name);
		words_split(&calls, omission->calls, " ");
		for (size_t i = 0; i < calls.count; i++)
			if (!is_call(calls.at[i]) || syscall_omission(calls.at[i]) != omission)
				fail_msg("%s is unknown, or has two reasons", calls.at[i]);
		words_free(&calls);
	}
}

UNIT("syscalls")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_have_their_names),
		cmocka_unit_test(only_real_calls_without_a_benchmark_are_excused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
