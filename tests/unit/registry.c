/* Descriptors are checked before any is used. */
#include "worker/registry.h"
#include "unit.h"

static int run(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	(void)n;
	return 0;
}

#define SOUND .summary = "Nothing", .run = run

static void a_wrong_descriptor_is_named(void **state)
{
	static const struct bench first = { .name = "a/first", SOUND };
	static const struct {
		struct bench second;
		const char *complaint;
	} cases[] = {
		{ { .name = "a/second", SOUND, .twin = "syscall/getpid" }, NULL },
		{ { .name = "a/first", SOUND }, "two benchmarks are named a/first" },
		{ { .name = "a/second", SOUND, .twin = "a/third" }, "a/third, is no benchmark" },
		{ { .name = "syscall/getpid", SOUND, .twin = "tlb/getpid/pages=4k/size=0" },
		  "has a twin itself" },
		{ { .name = "a/second", .summary = "Nothing" }, "a/second needs .run" },
		{ { SOUND }, "has no .name" },
	};
	struct error err;

	(void)state;
	assert_int_equal(selection_check(registry_all(), &err), 0);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct bench *both[] = { &first, &cases[i].second };

		assert_int_equal(selection_check(&(struct selection){ both, 2 }, &err),
				 cases[i].complaint ? -1 : 0);
		if (cases[i].complaint)
			assert_contains(err.text, cases[i].complaint);
	}
}

UNIT("registry")
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(a_wrong_descriptor_is_named) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
