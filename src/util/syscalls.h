/* The kernel's table of x86_64 system calls, and why some of them have no benchmark. */
#pragma once

#include <stddef.h>

/* One more than the highest number known. */
size_t syscall_limit(void);
/* NULL for a number that is not in use. */
const char *syscall_name(size_t number);

struct omission {
	const char *kind; /* such as "privileged" */
	const char *reason;
	const char *calls; /* separated by spaces */
};

/* NULL if the call is not left out on purpose. */
const struct omission *syscall_omission(const char *name);
