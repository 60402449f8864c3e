/* cmocka, with the headers that it expects to be included before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

/* cmocka does not declare that a failed assertion never returns. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_abort())
#define assert_non_null(pointer) assert_true(pointer)
#endif

#define assert_close(got, want, tolerance)                                     \
	do {                                                                   \
		const double got_ = (got), want_ = (want);                     \
		if (!(fabs(got_ - want_) <= (tolerance)))                      \
			fail_msg("%s is %.12g, not %.12g", #got, got_, want_); \
	} while (0)

#define assert_contains(text, part)                                      \
	do {                                                             \
		if (!strstr(text, part))                                 \
			fail_msg("\"%s\" lacks \"%s\"", (text), (part)); \
	} while (0)

struct unit {
	const char *name;
	int (*run)(void);
};

/* In place of main(): all files are one program, which runs the one that its argument names. */
#define UNIT(name)                                                            \
	static int run_unit(void);                                            \
	static const struct unit unit_entry                                   \
		__attribute__((used, section("units"))) = { name, run_unit }; \
	static int run_unit(void)
