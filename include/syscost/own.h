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
};

/* The section and the symbols of file n have been given these names. */
#define OWN_FILE(n, file_name, file_hash)                                                     \
	extern const struct bench *const __start_own_##n[] __attribute__((weak));             \
	extern const struct bench *const __stop_own_##n[] __attribute__((weak));              \
	__attribute__((weak)) void own_##n##_testcase(unsigned long long *, unsigned long);   \
	__attribute__((weak)) void own_##n##_testcase_prepare(unsigned long);                 \
	__attribute__((weak)) void own_##n##_testcase_cleanup(void);                          \
	extern char *own_##n##_testcase_description __attribute__((weak));                    \
	static const struct own_file file_##n = {                                             \
		file_name,                                                                    \
		file_hash,                                                                    \
		__start_own_##n,                                                              \
		__stop_own_##n,                                                               \
		{ own_##n##_testcase, own_##n##_testcase_prepare, own_##n##_testcase_cleanup, \
		  &own_##n##_testcase_description }                                           \
	};                                                                                    \
	static const struct own_file *const file_##n##_entry                                  \
		__attribute__((used, section("syscost_own"))) = &file_##n
