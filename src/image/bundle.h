/* Programs with the shared libraries that they need, to be run on a machine that may have none. */
#pragma once

#include "image/image.h"

struct carried {
	char *path; /* where it is found without further ado; NULL for syscost itself */
	struct image image;
};

/* The first is syscost. Unless that is static, the second is its loader. */
struct bundle {
	struct carried *at;
	size_t count;
};

/* This program if it is static, else the syscost-static beside it, else this one with its
 * libraries. */
int bundle_of_syscost(struct bundle *bundle, struct error *err);
/* Adds this machine's program of that name, as /bin/NAME. One that cannot be is left out. */
void bundle_add_program(struct bundle *bundle, const char *name);
struct bundle bundle_share(const struct bundle *bundle);
void bundle_free(struct bundle *bundle);
