/* For the code that --bench generates, and not for benchmarks: how syscost finds a user's files. */
#pragma once

#include <syscost/bench.h>

/*
 * A case of will-it-scale's: testcase(), which alone is required, testcase_prepare(),
 * testcase_cleanup() and testcase_description. It may call new_task().
 */
struct endless_case {
	void (*loop)(unsigned long long *iterations, unsigned long task);
	void (*prepare)(unsigned long nr_tasks);
	void (*cleanup)(void);
	char **description;
};

struct own_file {
	const char *name, *hash;
	const struct bench *const *first, *const *end;
	struct endless_case endless;
	struct endless_case stepped; /* a copy of that, which calls syscost in each of its blocks */
};

#define OWN_DECLARE_CASE(name)                                                \
	__attribute__((weak)) void name(unsigned long long *, unsigned long); \
	__attribute__((weak)) void name##_prepare(unsigned long);             \
	__attribute__((weak)) void name##_cleanup(void);                      \
	extern char *name##_description __attribute__((weak))
#define OWN_CASE(name)                                                    \
	{                                                                 \
		name, name##_prepare, name##_cleanup, &name##_description \
	}

/* The section and the symbols of file n have been given these names. */
#define OWN_FILE(n, file_name, file_hash)                                             \
	extern const struct bench *const __start_own_##n[] __attribute__((weak));     \
	extern const struct bench *const __stop_own_##n[] __attribute__((weak));      \
	OWN_DECLARE_CASE(own_##n##_testcase);                                         \
	OWN_DECLARE_CASE(stepped_##n##_testcase);                                     \
	static const struct own_file file_##n = { file_name,                          \
						  file_hash,                          \
						  __start_own_##n,                    \
						  __stop_own_##n,                     \
						  OWN_CASE(own_##n##_testcase),       \
						  OWN_CASE(stepped_##n##_testcase) }; \
	static const struct own_file *const file_##n##_entry                          \
		__attribute__((used, section("syscost_own"))) = &file_##n
