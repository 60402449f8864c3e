/* Programs with the shared libraries that they need, to be run on a machine that may have none. */
#pragma once

#include "side/image/image.h"
#include "util/words.h"

struct carried {
	char *path; /* where it is found without further ado; NULL for syscost itself */
	struct image image;
};

/* The first is syscost. Unless that is static, the second is its loader. */
struct bundle {
	struct carried *at;
	size_t count;
};

/*
 * This program, or the other unless that is NULL, if it is static; else the syscost-static beside
 * it; else the program with its libraries.
 */
int bundle_of_syscost(struct bundle *bundle, const char *other, struct error *err);
/* Adds what the bundle lacks, with the syscost of the other at this path. */
void bundle_add_bundle(struct bundle *bundle, const struct bundle *more, const char *to);
/*
 * Adds each of this machine's programs that the words name, where it is found again from the root
 * directory, and so on for the text of each script. Any other word is passed over.
 */
void bundle_add_command(struct bundle *bundle, const struct words *argv);
int bundle_add_file(struct bundle *bundle, const char *from, const char *to, struct error *err);
uint64_t bundle_hash(const struct bundle *bundle);
struct bundle bundle_share(const struct bundle *bundle);
void bundle_free(struct bundle *bundle);
