#include "util/file.h"

#include <string.h>

extern const struct embedded *const __start_syscost_files[] __attribute__((weak));
extern const struct embedded *const __stop_syscost_files[] __attribute__((weak));

const struct embedded *embedded_find(const char *name)
{
	for (const struct embedded *const *at = __start_syscost_files; at != __stop_syscost_files;
	     at++)
		if (!strcmp((*at)->name, name))
			return *at;
	return NULL;
}
