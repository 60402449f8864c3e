#include "util/mem.h"

#include <stdlib.h>
#include <string.h>

int out_of_memory_status = EXIT_FAILURE;

static void *must(void *pointer)
{
	if (!pointer) {
		fputs("syscost: out of memory\n", stderr);
		exit(out_of_memory_status);
	}
	return pointer;
}

void *xmalloc(size_t size)
{
	return must(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return must(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *old, size_t size)
{
	return must(realloc(old, size ? size : 1));
}

char *xstrndup(const char *text, size_t length)
{
	return must(strndup(text, length));
}

char *xstrdup(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = xvasprintf(format, args);
	va_end(args);
	return text;
}

FILE *xmemstream(char **text, size_t *length)
{
	return must(open_memstream(text, length));
}

void *array_grow(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (!array || !(count & (count - 1)))
		array = xrealloc(array, (count ? 2 * count : 1) * size);
	memset((char *)array + count * size, 0, size);
	return array;
}
