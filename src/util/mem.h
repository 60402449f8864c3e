/* Allocation that ends the program when memory runs out, so that callers need not check. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define VPRINTF(at) __attribute__((format(printf, at, 0)))
#define NONNULL __attribute__((returns_nonnull))

/* Before a declaration: its variables are released as their block ends, whoever else holds them. */
#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(free_at)

static inline void free_at(const void *pointer)
{
	free(*(void *const *)pointer);
}

/* What the program then exits with. */
extern int out_of_memory_status;

NONNULL void *xcalloc(size_t count, size_t size);
NONNULL void *xmalloc(size_t size);
NONNULL void *xrealloc(void *old, size_t size);
NONNULL char *xstrndup(const char *text, size_t length);
NONNULL PRINTF(1) char *xasprintf(const char *format, ...);
NONNULL VPRINTF(1) char *xvasprintf(const char *format, va_list args);
/* In a variadic function: the same, of the arguments that follow the format. */
#define FORMAT_ARGUMENTS(format)                         \
	__extension__({                                  \
		va_list args_;                           \
		va_start(args_, format);                 \
		char *made_ = xvasprintf(format, args_); \
		va_end(args_);                           \
		made_;                                   \
	})
/* NULL gives NULL. */
char *xstrdup(const char *text);
/* A stream that builds a string; *text is complete after fclose(). */
NONNULL FILE *xmemstream(char **text, size_t *length);

NONNULL void *array_grow(void *array, size_t count, size_t size);

/* Appends a zeroed element to an array that only PUSH has allocated, and gives its address. */
#define PUSH(array, count) \
	((array) = array_grow(array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])
